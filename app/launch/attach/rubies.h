/* The Ruby programs that are running on this machine. */
#pragma once

#include <gio/gio.h>

typedef enum {
  TM_RUBY_PLAIN,       /* can be recorded by attaching, unless there is an `obstacle` */
  TM_RUBY_STANDING_BY, /* can be recorded without that */
  TM_RUBY_RECORDED,    /* is being recorded, and takes the requests of launch/control/client.h */
} TmRubyState;

/* Text is UTF-8. */
typedef struct {
  GPid pid;
  TmRubyState state;
  char *title; /* its command line, as it shows it now */
  char *user;
  char *version;     /* "3.4.8", or NULL where unknown */
  guint n_workers;   /* Rubies that descend from it, and are recorded with it */
  double rss;        /* bytes, its own */
  gint64 started_at; /* Unix time in microseconds */
  char *obstacle;    /* a translated sentence on why it cannot be recorded, or NULL */
} TmRunningRuby;

/* TmRunningRuby items, newest first, without workers. It reads /proc and touches no process.
 * Blocks.
 */
GPtrArray *tm_running_rubies(GCancellable *cancellable);
