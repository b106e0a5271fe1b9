/* The sessions of one program, one after another. Any thread may call these; those that block do so
 * for as long as a session takes to end. */
#pragma once

#include "launch/capture.h"
#include "launch/finished.h"
#include "launch/standby.h"
#include "launch/target.h"

typedef struct TmSeries TmSeries;

/* How a session ended. */
typedef struct {
  char *path; /* with a problem, there may be no such file */
  GError *problem;
} TmOutcome;

void tm_outcome_clear(TmOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmOutcome, tm_outcome_clear)

/* Called on any thread. They must not call the series. */
typedef struct {
  void (*began)(gpointer data, const char *path);
  void (*ended)(gpointer data, const TmOutcome *outcome);
  TmTell *tell;
} TmSeriesHooks;

/* Processes are woken through `standby` or `target`; with neither, there is one session, which the
 * program starts in. All arguments must outlive the series. */
TmSeries *tm_series_new(const TmLaunch *launch, TmStandby *standby, TmTarget *target,
                        const TmSeriesHooks *hooks, gpointer data);

/* Begins the launch's metrics file, if it has one. Before the first session. */
gboolean tm_series_keep_metrics(TmSeries *series, GError **error);

/* A session that is still open leaves nothing. */
void tm_series_free(TmSeries *series);

/* A client's empty file, and what the client calls it. */
typedef struct {
  int file;
  const char *name;
} TmDestination;

/* How a session differs from the launch. All is borrowed, and may be NULL. */
typedef struct {
  const TmSettings *settings;
  const char *output;
  const TmDestination *destination; /* gets the session at its end, in place of an output */
  gboolean is_brief;                /* the caller ends it soon, and a delayed start still comes */
} TmSessionOrder;

/* `order` may be NULL. Blocks. */
gboolean tm_series_begin(TmSeries *series, const TmSessionOrder *order, GError **error);

/* The program runs on. NULL with a problem, and without one if no session is open. Blocks. */
TmFinished *tm_series_end(TmSeries *series, GError **problem);

/* A copy of what went wrong with the latest session that has ended, or NULL. Blocks. */
GError *tm_series_get_problem(TmSeries *series);

/* The last session that was ended with success, or NULL. Blocks. */
TmFinished *tm_series_get_last(TmSeries *series);

/* Calls `visit` with the open session, or returns FALSE. Blocks. */
gboolean tm_series_visit(TmSeries *series, void (*visit)(TmCapture *capture, gpointer data),
                         gpointer data);

/* Has a program that stands by record into another launcher's folder, until it is taken back.
 * Only for a series with a `standby`. `n_woken` gets the number of processes that were asleep. Both
 * block. */
gboolean tm_series_lend(TmSeries *series, const char *folder, const char *pass, guint *n_woken,
                        GError **error);
void tm_series_take_back(TmSeries *series);

/* How many processes the open session has woken. Blocks. */
guint tm_series_count_woken(TmSeries *series);

/* Why a Ruby could not stand by, or NULL. Blocks. */
GError *tm_series_explain_refusal(TmSeries *series);

/* Ends the open session, if any, and no more begin. Blocks. */
void tm_series_close(TmSeries *series, const TmCommandEnd *end);

/* Drains the open session, or ends it if its time is up, and then returns TRUE. `due` gets the
 * monotonic time for the next call, or G_MAXINT64 for after the next `began`. Blocks. */
gboolean tm_series_tend(TmSeries *series, gint64 *due);

/* The open session, or NULL. Only for the time before other threads know the series. */
const TmCapture *tm_series_peek(const TmSeries *series);

typedef enum {
  TM_SERIES_READY, /* for a session to begin */
  TM_SERIES_RECORDING,
  TM_SERIES_LENT,
  TM_SERIES_OVER,
} TmSeriesState;

TmSeriesState tm_series_get_state(TmSeries *series);

/* Where the open session goes, as an absolute path, or NULL. */
char *tm_series_get_path(TmSeries *series);

/* Brief sessions do not count. */
gboolean tm_series_has_begun(TmSeries *series);
void tm_series_set_paused(TmSeries *series, gboolean paused);
gboolean tm_series_take_heap_snapshot(TmSeries *series);

/* Ends the wait for heap snapshots, now and later. Safe in a signal handler. */
void tm_series_hurry(TmSeries *series);
