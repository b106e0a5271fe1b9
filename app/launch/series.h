/* The sessions of one program, one after another. Any thread may call these; those that block do so
 * for as long as a session takes to end. */
#pragma once

#include "launch/capture.h"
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

/* `settings` may be NULL for the launch's. Blocks. */
gboolean tm_series_begin(TmSeries *series, const TmSettings *settings, GError **error);

/* Waits a few seconds at most for all that were woken. Fails if none has joined. Blocks. */
gboolean tm_series_await_join(TmSeries *series, GError **error);

/* The program runs on. FALSE if no session is open. `outcome` may be NULL. Blocks. */
gboolean tm_series_end(TmSeries *series, TmOutcome *outcome);

/* Ends the open session, if any, and no more begin. Blocks. */
void tm_series_close(TmSeries *series, const TmCommandEnd *end);

/* Drains the open session, or ends it if its time is up, and then returns TRUE. `due` gets the
 * monotonic time for the next call, or G_MAXINT64 for after the next `began`. Blocks. */
gboolean tm_series_tend(TmSeries *series, gint64 *due);

/* The open session, or NULL. Only for the time before other threads know the series. */
const TmCapture *tm_series_peek(const TmSeries *series);

gboolean tm_series_has_begun(TmSeries *series);
void tm_series_set_paused(TmSeries *series, gboolean paused);
gboolean tm_series_take_heap_snapshot(TmSeries *series);

/* Ends the wait for heap snapshots, now and later. Safe in a signal handler. */
void tm_series_hurry(TmSeries *series);
