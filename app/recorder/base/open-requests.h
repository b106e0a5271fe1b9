/* The requests of all three kinds that are under way, and their figures. A fiber holds its own,
 * innermost last. The running code belongs to those of its fiber and of that one's `owner`s; all
 * others are suspended.
 *
 * All of these need the lock. Those that take a thread's figures need tm_allocated_update() first,
 * and the thread must be the current one. */
#pragma once

#include "recorder/base/requests.h"
#include "recorder/base/states.h"
#include "recorder/base/texts.h"

typedef struct {
  TmStateTotals states;
  uint64_t allocations, allocation_doubts;
} TmUsage;

typedef struct TmOpenRequest {
  TmFoundRequest view;
  ID name; /* of the method at its level */
  TmText *label;
  uint64_t start;
  uint32_t thread_number;
  uint32_t row;            /* of its collector in the settings, for that kind */
  uint32_t number, parent; /* 0 until a record has to mention it; for none */
  bool counts;             /* it did not begin while paused, before a fork, or past the limit */
  bool was_on;
  uint32_t n_queries;
  uint64_t query_time;
  /* What it has used; until it ends or is suspended, less its thread's totals. */
  TmUsage used;
} TmOpenRequest;

/* Whether any is open, on any thread. Needs no lock. */
bool tm_open_requests_exist(void);

/* Takes the fields up to `row` and `counts` from `request`. NULL if out of memory. Requests move
 * whenever one is added or removed. */
TmOpenRequest *tm_open_request_add(TmRubyThread *thread, const TmOpenRequest *request);

/* The same for one that does not count, on any fiber. */
TmOpenRequest *tm_open_request_adopt(TmFiber *fiber, const TmOpenRequest *request);

/* Makes it begin again at `now`, unless a record has told of it. Returns whether it did. */
bool tm_open_request_restart(TmRubyThread *thread, TmOpenRequest *request, uint64_t now);

void tm_open_request_rename(TmOpenRequest *request, TmText *label);

/* Writes its end, if it counts. `thread` is NULL if the end was not seen. */
void tm_open_request_write_end(TmRubyThread *thread, TmOpenRequest *request, uint64_t now);
void tm_open_request_remove(TmFiber *fiber, TmOpenRequest *request);

/* Its number, for a record that mentions it. From then on it will be stored. */
uint32_t tm_open_request_number(TmOpenRequest *request);

/* The innermost one that counts, of those that the thread's code belongs to; or NULL. Needs no lock
 * on a Ruby thread. */
TmOpenRequest *tm_open_request_innermost(const TmRubyThread *thread);

/* What a sample of the thread's stack is tagged with: that one's number, or 0. */
uint32_t tm_requests_tag(const TmRubyThread *thread);

/* Collection is ON for the thread. Needs no lock. */
void tm_open_requests_note_collection(const TmRubyThread *thread);

/* At a switch of fibers: the first for each that leaves the thread's chain, the second after it. */
void tm_open_requests_suspend(TmRubyThread *thread, TmFiber *fiber);
void tm_open_requests_follow(TmRubyThread *thread);

void tm_open_requests_flush(void);
void tm_open_requests_after_fork(void);
