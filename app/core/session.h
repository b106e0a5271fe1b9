/* The one model that every input becomes, and that every view and exporter reads.
 * It never changes while two hold it, so any thread may read it. All text is UTF-8. */
#pragma once

#include "core/counters.h"
#include "core/gc-table.h"
#include "core/object-samples.h"
#include "core/settings.h"
#include "core/slices.h"
#include "core/stack-table.h"
#include "core/string-table.h"

#include <glib-object.h>

/* What TM_GC_START, and so every time range, is measured in. */
typedef enum {
  TM_CLOCK_WALL,  /* seconds */
  TM_CLOCK_CPU,   /* seconds of process CPU time */
  TM_CLOCK_ORDER, /* the source has no times: position in the file */
} TmClock;

typedef enum {
  TM_PROFILE_NONE,
  TM_PROFILE_SAMPLED, /* call counts are unavailable */
  TM_PROFILE_TRACED,
  TM_PROFILE_PAIRS, /* only callers and callees, in TmThread.pairs: no stacks */
} TmProfileKind;

typedef enum {
  TM_WEIGHT_SECONDS,
  TM_WEIGHT_SAMPLES, /* the source does not say how long a sample is */
  TM_WEIGHT_BYTES,
} TmWeightUnit;

/* As in JSON; indexed by TmWeightUnit and NULL-ended. */
extern const char *const TM_WEIGHT_UNIT_IDS[];

/* The part of Ruby's heap with one size of slot. */
typedef struct {
  double slot_size, slots;
  double allocations; /* NAN on Ruby 3.2 */
  double old_objects; /* counted only there */
} TmPool;

/* One process image; in imported data, one run of a clock that never goes back. */
typedef struct {
  gint64 pid;            /* 0 where unknown */
  gint64 parent_pid;     /* on the same host */
  guint32 host;          /* in TmSession.hosts, where there are any; else 0 */
  char *ruby;            /* "3.1.2", or NULL */
  char *program;         /* or NULL */
  GStrv tuning;          /* "RUBY_GC_…=value" items, or NULL */
  GStrv library_dirs;    /* where its standard library lives, or NULL */
  double start, end;     /* this and the figures below are NAN where unknown */
  double allocations;    /* objects, from start to end, whether collected or not */
  double peak_rss;       /* bytes */
  double sample_gap;     /* seconds that a sample really weighed, on average by weight */
  double sampled;        /* seconds that samples stand for; 0 where unknown */
  double overdue;        /* the part of those for which the sampler was late */
  double followed_until; /* when its sampled objects ceased to be followed, if before its end */
  guint64 earlier_gcs;   /* ran before its recording began: in Ruby's start-up, or in a parent */
  guint64 recorded_gcs;  /* by Tidemark, even in chunks that were not read */
  guint64 missed_gcs;    /* ran unseen, as in other Ractors */
  gboolean joined_late;  /* it was already running when its recording, or this part, began */
  gboolean runs_on;      /* the session ended, and it did not */

  GArray *counters; /* TmCounter; NULL where the source has none */
  GArray *pools;    /* TmPool, at exit; NULL on Ruby 3.1, and where the exit was not seen */
} TmProcess;

/* A method's figures (caller is TM_NONE), or its figures when called by `caller`. */
typedef struct {
  guint32 caller, method;
  guint64 calls;
  double total, self;
} TmPair;

typedef struct {
  guint32 process;
  char *name;
  guint32 root;  /* its TM_METHOD_TOP node in TmSession.stacks */
  GArray *pairs; /* TmPair; NULL unless the profile is TM_PROFILE_PAIRS */
} TmThread;

typedef struct {
  char *name;       /* Class#instance_method or Class.singleton_method */
  char *file;       /* NULL for C methods and where unknown */
  guint32 line;     /* of its definition; 0 where unknown */
  guint32 location; /* the method as a whole: its location with no line */
  char *compiled;   /* a template's name in one process that compiled it; NULL for all else */
} TmMethod;

/* What a stack node stands for. */
typedef struct {
  guint32 method;
  guint32 line; /* that was running; 0 where unknown */
  /* Of the own time of a node here, so one method can have sibling nodes. A node's callees may be
   * in any state. Stacks do not tell descheduled from running. */
  TmThreadState state;
} TmLocation;

/* The methods that every session starts with. */
enum {
  TM_METHOD_TOP, /* "(top)" */
  TM_METHOD_GC,  /* "(garbage collection)" */
};

/* Frames beneath the code that waited, which a session has only if it needs them. The first is in
 * TM_THREAD_GVL. The second, a wait for another thread's GC, is in TM_THREAD_GC. */
#define TM_GVL_FRAME "(waiting for the GVL)"
#define TM_GC_WAIT_FRAME "(waiting for GC)"

/* One stop of the whole process. Marking comes first, then sweeping. */
typedef struct {
  double start;
  float duration, mark, sweep;
} TmStall;

typedef struct {
  double start;
  float weight;
  guint32 node;    /* in TmSession.stacks; its root tells the thread */
  guint32 request; /* the id of the innermost one that it was taken in; 0 for none */
} TmSample;

typedef struct {
  gboolean matched; /* a method of that name existed, or was called */
  guint64 calls;
  guint64 dropped_calls; /* counted in `calls`, but too many and too short to keep */
  double first_drop;     /* its slices are whole before this time; INFINITY if always */
  char *nearest;         /* a real method's name, if it never matched; may be NULL */
  guint32 label;         /* of its calls: its name, in TmSession.strings */
} TmCollectorResult;

typedef struct {
  double start, end;
} TmInterval;

#define TM_ALL_TIME ((TmInterval){-INFINITY, INFINITY})

/* One of the recordings in a merged session: see core/hosts.h. */
typedef struct {
  char *name;       /* no other has it */
  char *path;       /* of its file */
  TmInterval times; /* that it covers, on the merged session's clock */
  GArray *pauses;   /* TmInterval */
  guint32 first_process, n_processes;
  gboolean initially_on, complete;
  int exit_status;
} TmHost;

typedef struct {
  char *format;         /* what the input was recognised as; translated */
  gboolean recorded;    /* by Tidemark */
  gboolean complete;    /* FALSE where data was cut short */
  gboolean is_part;     /* some of a recording's chunks; then it is not complete, unless… */
  gboolean is_kept;     /* …those are all that the flight recorder was to keep or save */
  gboolean growing;     /* its recording is still running */
  guint reading;        /* shared by the snapshots of one growing file; else 0 */
  gboolean partly_read; /* only one time range's GCs, samples, slices and counters are sure */
  GPtrArray *warnings;  /* translated sentences */
  char *snippet;        /* Ruby code to copy that captures what is missing, or NULL */

  /* Recordings only. */
  GStrv command;
  char *working_folder;
  char *host_name; /* NULL in older files, and in a merged session */
  GArray *hosts;   /* TmHost, by name; empty unless several recordings were merged */
  guint64 first_chunk, last_chunk; /* of its recording, which its file holds */
  gint64 started_at;               /* Unix time in microseconds */
  int exit_status;                 /* 128 + N after signal N; -1 where unknown */
  TmSettings *settings;
  GArray *collector_results; /* TmCollectorResult, one per row of settings->collectors */
  GArray *pauses;            /* TmInterval, in which collection was OFF for all threads; a merged
                                session has them in its hosts */

  TmClock clock;
  double start, end;
  GArray *processes; /* TmProcess */
  GArray *threads;   /* TmThread */
  TmStringTable strings;
  GArray *slices[TM_N_SLICE_KINDS]; /* read with tm_slice_at() */
  GArray *request_parents; /* guint32 by a request's id: the id of the one around it, or 0 */

  gboolean has_gc_data;    /* TRUE with no rows means that no GC ran */
  gboolean phases_are_cpu; /* TM_GC_MARK and TM_GC_SWEEP are CPU time, not wall time */
  TmGcTable gcs;           /* by TM_GC_START */
  GArray *stalls;          /* TmStall; a GC's are adjacent and in order */
  TmStackTable triggers;   /* the stacks that started GCs or queries, under one TM_METHOD_TOP */

  TmProfileKind profile;
  TmWeightUnit weight_unit;
  gboolean has_allocations;
  GArray *methods;            /* TmMethod */
  GArray *locations;          /* TmLocation */
  TmStackTable stacks;        /* with each node's figures for the whole session */
  GArray *samples;            /* TmSample, by start; empty where the source has no timestamps */
  GArray *allocation_samples; /* TmSample, by start, weighing objects */

  gboolean has_objects;     /* objects were sampled, even if none was chosen */
  gboolean follows_objects; /* and followed until they were freed */
  GArray *object_samples;   /* TmObjectSample. Rows keep their places, so they are in no order */
  GArray *object_resizes;   /* TmObjectResize; one object's are in order of time */
  GArray *heap_snapshots;   /* see core/heap-snapshot.h; by time */

  /* Imported profiles only; 0 where the source does not tell. */
  double sample_size;            /* what one sample weighs, in `weight_unit` */
  double allocation_sample_size; /* likewise, in TmNode.allocations */
  double n_samples, n_in_gc;     /* by a sampler of time that tells GC apart */

  /* For app/core alone. */
  gatomicrefcount references;
  GHashTable *method_index, *location_index;
  struct {
    /* The rows that are in order, and their extent. */
    guint32 gcs, slices[TM_N_SLICE_KINDS], samples, allocation_samples, heap_snapshots;
    TmInterval extent;
  } settled;
} TmSession;

#define TM_TYPE_SESSION (tm_session_get_type())
GType tm_session_get_type(void);

TmSession *tm_session_new(void);
TmSession *tm_session_ref(TmSession *session);
void tm_session_unref(TmSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSession, tm_session_unref)

/* Whether there is more than one reference. */
gboolean tm_session_is_shared(TmSession *session);

/* For readers. Each returns an index, and mends text that is not UTF-8. */
guint32 tm_session_add_process(TmSession *session);
guint32 tm_session_add_thread(TmSession *session, guint32 process, const char *name);
guint32 tm_session_add_method(TmSession *session, const char *name, const char *file, guint32 line);
guint32 tm_session_intern_method(TmSession *session, const char *name, const char *file,
                                 guint32 line);
guint32 tm_session_intern_location(TmSession *session, guint32 method, guint32 line);
guint32 tm_session_intern_state(TmSession *session, guint32 location, TmThreadState state);

/* A sentence that is already there is not added again. */
void tm_session_warn(TmSession *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sorts the new rows into their places, and sets `start` and `end`. Every GC must have a
 * TM_GC_START. */
void tm_session_settle(TmSession *session);

/* Settles it for good: nothing more can be added. */
void tm_session_finish(TmSession *session);

/* How many leading rows of two snapshots are the same GCs, in the same places; 0 unless they share
 * a `reading`. Among those, only a row that is `unfinished` in `older` can differ in its figures.
 * Slices too are only gained, keep their order, and change only while `unfinished`. */
guint32 tm_session_common_gcs(const TmSession *older, const TmSession *newer);

/* The most complete cost of a GC that the source has: pause, else wall, else CPU. */
TmGcField tm_session_cost_field(const TmSession *session);

static inline TmProcess *tm_session_process(const TmSession *session, guint32 index)
{
  return &g_array_index(session->processes, TmProcess, index);
}

static inline TmThread *tm_session_thread(const TmSession *session, guint32 index)
{
  return &g_array_index(session->threads, TmThread, index);
}

static inline TmMethod *tm_session_method(const TmSession *session, guint32 index)
{
  return &g_array_index(session->methods, TmMethod, index);
}

static inline const TmLocation *tm_session_location(const TmSession *session, guint32 index)
{
  return &g_array_index(session->locations, TmLocation, index);
}

static inline TmThreadState tm_node_state(const TmSession *session, const TmNode *node)
{
  return tm_session_location(session, node->location)->state;
}

/* 0 for an outermost request. A parent's id is always the lower. */
static inline guint32 tm_request_parent(const TmSession *session, guint32 id)
{
  const GArray *parents = session->request_parents;
  return id < parents->len ? g_array_index(parents, guint32, id) : 0;
}

/* In TmSession.methods. */
static inline guint32 tm_node_method(const TmSession *session, const TmNode *node)
{
  return tm_session_location(session, node->location)->method;
}
