/* The sessions of one program, one after another. Any thread may call these; those that block do so
 * for as long as a session takes to end. */
#pragma once

#include "launch/capture.h"
#include "launch/finished.h"
#include "launch/standby.h"
#include "launch/target.h"

typedef struct TmSequence TmSequence;

/* How a session ended. */
typedef struct {
  char *path; /* with a problem, there may be no such file */
  GError *problem;
} TmSessionOutcome;

void tm_session_outcome_clear(TmSessionOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmSessionOutcome, tm_session_outcome_clear)

/* Called on any thread. They must not call the sequence. */
typedef struct {
  void (*began)(gpointer data, const char *path);
  void (*ended)(gpointer data, const TmSessionOutcome *outcome);
  TmTell *tell;
} TmSequenceHooks;

/* Processes are woken through `standby` or `target`; with neither, there is one session, which the
 * program starts in. All arguments must outlive the sequence. */
TmSequence *tm_sequence_new(const TmLaunch *launch, TmStandby *standby, TmTarget *target,
                            const TmSequenceHooks *hooks, gpointer data);

/* Begins the launch's metrics file, if it has one. Before the first session. */
gboolean tm_sequence_keep_metrics(TmSequence *sequence, GError **error);

/* A session that is still open leaves nothing. */
void tm_sequence_free(TmSequence *sequence);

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
gboolean tm_sequence_begin(TmSequence *sequence, const TmSessionOrder *order, GError **error);

/* The program runs on. NULL with a problem, and without one if no session is open. Blocks. */
TmFinished *tm_sequence_end(TmSequence *sequence, GError **problem);

/* A copy of what went wrong with the latest session that has ended, or NULL. Blocks. */
GError *tm_sequence_get_problem(TmSequence *sequence);

/* The last session that was ended with success, or NULL. Blocks. */
TmFinished *tm_sequence_get_last(TmSequence *sequence);

/* Calls `visit` with the open session, or returns FALSE. Blocks. */
gboolean tm_sequence_visit(TmSequence *sequence, void (*visit)(TmCapture *capture, gpointer data),
                           gpointer data);

/* Has a program that stands by record into another launcher's folder, until it is taken back.
 * Only for a sequence with a `standby`. `n_woken` gets the number of processes that were asleep.
 * Both block. */
gboolean tm_sequence_lend(TmSequence *sequence, const char *folder, const char *pass,
                          guint *n_woken, GError **error);
void tm_sequence_take_back(TmSequence *sequence);

/* How many processes the open session has woken. Blocks. */
guint tm_sequence_count_woken(TmSequence *sequence);

/* Why a Ruby could not stand by, or NULL. Blocks. */
GError *tm_sequence_explain_refusal(TmSequence *sequence);

/* Ends the open session, if any, and no more begin. Blocks. */
void tm_sequence_close(TmSequence *sequence, const TmCommandEnd *end);

/* Drains the open session, or ends it if its time is up, and then returns TRUE. `due` gets the
 * monotonic time for the next call, or G_MAXINT64 for after the next `began`. Blocks. */
gboolean tm_sequence_tend(TmSequence *sequence, gint64 *due);

/* The open session, or NULL. Only for the time before other threads know the sequence. */
const TmCapture *tm_sequence_peek(const TmSequence *sequence);

typedef enum {
  TM_SEQUENCE_READY, /* for a session to begin */
  TM_SEQUENCE_RECORDING,
  TM_SEQUENCE_LENT,
  TM_SEQUENCE_OVER,
} TmSequenceState;

TmSequenceState tm_sequence_get_state(TmSequence *sequence);

/* Where the open session goes, as an absolute path, or NULL. */
char *tm_sequence_get_path(TmSequence *sequence);

/* Brief sessions do not count. */
gboolean tm_sequence_has_begun(TmSequence *sequence);
void tm_sequence_set_paused(TmSequence *sequence, gboolean paused);
gboolean tm_sequence_take_heap_snapshot(TmSequence *sequence);

/* Ends the wait for heap snapshots, now and later. Safe in a signal handler. */
void tm_sequence_hurry(TmSequence *sequence);
