/* A source is one kind of data that the recorder gathers. The base and the lifecycle know the
 * sources only through the table in sources.c, and tell them in its order. Any callback may be
 * NULL. Those not marked otherwise run on a Ruby thread, without the lock.
 *
 * A process may have any number of sessions, one after another. Each goes through `open`, the Ruby
 * half's Watcher.install, `start`, and at its end `stop`. In a program that
 * is already running these come at any safe point, as a rule inside the job. Ruby's interrupts are
 * held back meanwhile, so they may run Ruby code, but must not wait or give up the GVL. */
#pragma once

#include "format/states.h"
#include "recorder/base/running-calls.h"
#include "recorder/base/threads.h"

/* One waking of the ticker. */
typedef struct {
  uint64_t planned, now;
  bool may_request; /* a request for the job touches the running fiber, which a GC may be freeing */
  uint64_t next;    /* when to wake again; a source may bring it forward */
  bool puts_off_end;  /* set by a source that has more to do once the launcher stops */
  bool wakes_program; /* set by a source whose request for the job an idle program must not miss */
} TmWake;

/* One stop of the process for GC. */
typedef struct {
  TmRubyThread *thread;     /* NULL for one of another Ractor */
  uint64_t start, end;      /* `end` is set once it is over */
  uint64_t malloc_increase; /* Ruby's counter at the start */
} TmLiveStall;

typedef struct {
  /* Before `prepare`, for checks that give up the GVL. It may be cut short there, and come again.
   */
  void (*probe)(void);
  /* Once in a process, outside any job. There is no control file yet, and there may never be one,
   * so it leaves no hook behind. It may give `native` methods for the Ruby half. */
  void (*prepare)(VALUE native);

  /* A session's life. */
  void (*open)(void); /* the control file is there, but no thread has been added */
  /* Every thread has been added. The current one may be the recorder's own, and so not among them.
   * `tm_recorder.is_late` and `tm_vm.has_ractors` tell what the program may have done so far. */
  void (*start)(void);
  void (*fork)(void);  /* in a child that has its own spool, one thread and no ticker */
  void (*flush)(void); /* writes what it holds; on any thread, with the lock */
  /* After a flush, with the lock: the numbers of nodes and methods have become void. Drop those
   * that it holds, or replace them through tm_tree_carry() and tm_methods_carry(). */
  void (*renumber)(const TmRubyThread *current);
  /* The program is ending, but its threads and objects are still there. May come more than once. */
  void (*last_look)(void);
  void (*finish)(void); /* after the program's last code; may run Ruby code */
  /* The session is over but the program goes on: remove hooks, let go of objects and memory, and
   * be as before `open`. It follows every `open`, even without a `start`, and precedes the next.
   * The ticker has gone, the threads have been removed, and the control file is still there. */
  void (*stop)(void);

  /* Chances to work. */
  void (*tick)(TmWake *wake); /* on the ticker, which has descriptors of its own; with the lock, at
                                 least every 20 ms */
  void (*work_slowly)(const TmWake *wake); /* on the ticker after `tick`, without the lock */
  void (*job)(void);                       /* at a safe point after any tm_job_request() */
  /* The process's recording begins, or may be about to end. Ruby may be asked only if there is a
   * `thread`, the current one. */
  void (*take_reading)(TmRubyThread *thread);

  /* Threads. The first three have the lock. */
  void (*add_thread)(TmRubyThread *thread);
  void (*remove_thread)(TmRubyThread *thread);
  /* From Ruby 3.2, on any native thread: it has got the GVL (RUNNING), has begun to wait for it
   * (GVL), has given it up (BLOCKED) or has ended (UNKNOWN). */
  void (*change_state)(TmRubyThread *thread, TmThreadState state);
  /* The current thread's state or fiber is about to change, so account for the time until now. Its
   * frames from `limit` inwards have had none of that time; 0 is no limit. */
  void (*catch_up)(TmRubyThread *thread, TmLevel limit);
  /* After that, with the lock: the time since was the recorder's, and belongs to no method. */
  void (*skip_time)(TmRubyThread *thread, uint64_t start, uint64_t end);
  /* On Ruby 3.1, with the lock: it may have run, though it is about to have a request for the job.
   */
  void (*wake_thread)(TmRubyThread *thread);
  void (*follow)(TmRubyThread *thread); /* its state or fiber may have changed */
  /* After that, where a request's label may have changed its state. It may add hooks. */
  void (*follow_label)(TmRubyThread *thread);
  /* For what was running before the session: each frame from the outermost, and then their thread,
   * which need not be the current one. A suspended fiber's frames are met when it is resumed. */
  void (*meet_call)(const TmRunningCall *call);
  void (*meet_thread)(TmRubyThread *thread);
  void (*meet_ractor)(void); /* the program is about to start its first */

  /* Inside the GC hook. One stall may begin any number of GCs. */
  void (*begin_stall)(const TmLiveStall *stall);
  void (*begin_gc)(void);
  void (*end_marking)(void); /* nothing has been swept or moved yet */
  void (*end_stall)(const TmLiveStall *stall);
} TmSource;

extern const TmSource *const TM_SOURCES[];
extern const size_t TM_N_SOURCES;

/* Link-time optimisation unrolls this into direct calls of the callbacks that exist. */
#define TM_TELL_SOURCES(callback, ...)                                          \
  do {                                                                          \
    _Pragma("GCC unroll 32") for (size_t row_ = 0; row_ < TM_N_SOURCES; row_++) \
    {                                                                           \
      if (TM_SOURCES[row_]->callback)                                           \
        TM_SOURCES[row_]->callback(__VA_ARGS__);                                \
    }                                                                           \
  } while (0)
