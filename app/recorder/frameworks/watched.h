/* The bodies that this source has hooked, and what to do as each is entered and left. */
#pragma once

#include "recorder/base/running-calls.h"

typedef struct {
  TmRubyThread *thread;
  const TmEvent *event;
  TmLevel level;
  VALUE argument; /* on entering: the one that was asked for, or nil */
} TmWatchedCall;

/* Either may be NULL. */
typedef struct {
  void (*enter)(const TmWatchedCall *call);
  void (*leave)(const TmWatchedCall *call);
  bool is_replayed; /* `enter` only begins or names requests, and so suits tm_requests_replay() */
} TmHandler;

/* `argument` is an index of its variables, or -1. tm_code_hooks_commit() must follow. */
void tm_watched_add(VALUE code, const TmHandler *handler, int argument);

/* NULL unless `code` is a watched body. It may be whatever a frame holds. */
const TmHandler *tm_watched_handler(VALUE code);

/* The listener for code-hooks.h. */
void tm_watched_on_event(VALUE data, const TmEvent *event);

void tm_watched_meet_call(const TmRunningCall *running);
void tm_watched_clear(void);

/* A `leave` for any handler that may begin a request. */
void tm_watched_end_request(const TmWatchedCall *call);
