/* Tries RUBY_GC_* settings on a program, and says which help. */
#pragma once

#include "analysis/comparison/change.h"
#include "analysis/statistics.h"
#include "launch/tune/server.h"

#define TM_TUNE_MIN_RUNS 3
#define TM_TUNE_DEFAULT_RUNS 5
#define TM_TUNE_MAX_RUNS 100
#define TM_TUNE_MAX_CANDIDATES 5

typedef struct {
  const char *id;
  const char *label;   /* translated */
  GPtrArray *settings; /* "NAME=value"; none for the baseline */
  GPtrArray *runs;     /* TmRun */
  char *failure;       /* why it was given up, or NULL */

  /* Against the baseline. `p99` is of latency if TmTuning.collector is set, and else of pauses. */
  TmChange gc_count, gc_time, p99, peak_rss, run_time;
  gboolean latency_gain, gc_time_gain;
} TmCandidate;

typedef struct {
  GPtrArray *candidates; /* TmCandidate, the baseline first */
  guint runs_each;
  guint runs_made;
  gboolean is_growing; /* its memory was still rising, so nothing was tried */
  GPtrArray *inherited; /* the "RUBY_GC_…=value" items that the baseline ran with; NULL in a plan */
  char *ruby;
  char *collector;         /* whose latency is judged, or NULL */
  gboolean is_server;      /* its boot and warm-up are left out */
  gboolean was_unsettled;  /* its memory was rising, even if only to settle */
  const TmCandidate *best; /* NULL if nothing helps */
  const char *title;       /* the conclusion */
  GString *text;
} TmTuning;

/* Called on the tuning thread before run `number` of `total`, counted from 1. Before the first,
 * `total` is only an upper bound. */
typedef void TmTuneReport(guint number, guint total, const char *label, gpointer data);

/* Those, as a sentence. */
char *tm_tune_describe_run(guint number, guint total, const char *label);

typedef struct {
  TmLaunch launch; /* its output gets the first run; its duration and io are ignored */
  guint runs_each;
  gboolean all_collections;
  TmTuneReport *report; /* may be NULL */
  gpointer report_data;
  TmServerCommands server;
} TmTuneRequest;

/* The most times that the command can be run. */
guint tm_tune_max_runs(guint runs_each);

/* The "RUBY_GC_…=value" items that a program gets from Tidemark's own environment, unless they are
 * among `overrides`, which may be NULL. The array ends with NULL. */
GPtrArray *tm_tune_own_variables(const char *const *overrides);

/* Blocks. Fails if the program does without any candidate setting. */
TmTuning *tm_tune(const TmTuneRequest *request, TmProgress *progress, GError **error);
void tm_tuning_free(TmTuning *tuning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTuning, tm_tuning_free)

/* The baseline and the settings worth trying on a run, with no runs yet. */
TmTuning *tm_tuning_plan(const TmSession *session);
/* Likewise for a server, which did its work during `measured`. */
TmTuning *tm_tuning_plan_range(const TmSession *session, TmInterval measured);

/* Compares the candidates' runs, and sets `best`, `title` and `text`. */
void tm_tuning_conclude(TmTuning *tuning);

void tm_tuning_describe(const TmTuning *tuning, TmSheet *sheet);
void tm_tuning_write_json(const TmTuning *tuning, TmJson *json);
