#include "launch/awaiting.h"

#include "core/error.h"
#include "format/heap-file.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

enum {
  POLL_US = 10000,
  JOIN_PATIENCE_US = 10000000,
  FIRST_SNAPSHOT_PATIENCE_US = 3000000,
  NEXT_SNAPSHOT_PATIENCE_US = 500000,
  ALL_SNAPSHOTS_PATIENCE_US = 600000000,
};

static void count_joined(TmCapture *capture, gpointer count)
{
  tm_capture_drain(capture);
  *(guint64 *)count = tm_capture_count_joined(capture);
}

static void find_refusal(TmCapture *capture, gpointer refusal)
{
  const TmFolder *folder = tm_capture_get_folder(capture);
  if (folder->control->write_errno || faccessat(folder->lock, TM_UNSUPPORTED_NAME, F_OK, 0) == 0)
    *(GError **)refusal = tm_capture_explain_emptiness(capture);
}

static GError *explain_absence(TmSequence *sequence, guint n_woken, gboolean is_late)
{
  GError *reason = n_woken == 0 ? tm_sequence_explain_refusal(sequence) : NULL;
  if (!reason)
    tm_sequence_visit(sequence, find_refusal, &reason);
  if (reason || !is_late)
    return reason;
  return g_error_new_literal(
      TM_ERROR, TM_ERROR_LAUNCH,
      n_woken == 0 ? _("Recording did not begin, because no Ruby is standing by. The command has "
                       "started none yet, or one without the RUBYOPT that loads the recorder.")
                   : _("Recording did not begin, because the program did not respond. It may be "
                       "stopped, or busy in native code."));
}

gboolean tm_await_join(TmSequence *sequence, char **warning, GError **error)
{
  gint64 deadline = g_get_monotonic_time() + JOIN_PATIENCE_US;
  guint n_woken = tm_sequence_count_woken(sequence);
  GError *reason = NULL;
  for (guint64 n_joined; !reason; g_usleep(POLL_US)) {
    gboolean is_late = g_get_monotonic_time() >= deadline;
    if (!tm_sequence_visit(sequence, count_joined, &n_joined)) {
      reason = tm_sequence_get_problem(sequence);
      break;
    }
    if (n_joined >= MAX(n_woken, 1))
      break;
    if (n_joined == 0) {
      reason = explain_absence(sequence, n_woken, is_late);
    } else if (is_late) {
      *warning = g_strdup(_("Not all processes have joined yet. Some may be stopped, or busy in "
                            "native code."));
      break;
    }
  }
  if (reason)
    g_propagate_error(error, reason);
  return !reason;
}

typedef struct {
  struct timespec changed; /* the folder, where each snapshot's file comes and goes */
  gboolean is_active;
} Walks;

static void look_at_walks(TmCapture *capture, gpointer data)
{
  Walks *walks = data;
  tm_capture_drain(capture);
  const TmFolder *folder = tm_capture_get_folder(capture);
  struct stat facts = {0};
  fstat(folder->lock, &facts);
  walks->is_active = memcmp(&facts.st_mtim, &walks->changed, sizeof walks->changed) != 0 ||
                     !tm_heap_turn_is_free(folder->control->snapshot_turn, tm_folder_now(folder));
  walks->changed = facts.st_mtim;
}

/* Processes take turns, and one that refuses leaves no file. So all are done once it is quiet. */
gboolean tm_take_heap_snapshots(TmSequence *sequence)
{
  Walks walks = {0};
  if (!tm_sequence_visit(sequence, look_at_walks, &walks) ||
      !tm_sequence_take_heap_snapshot(sequence))
    return FALSE;
  gint64 now = g_get_monotonic_time();
  gint64 quiet_at = now + FIRST_SNAPSHOT_PATIENCE_US, deadline = now + ALL_SNAPSHOTS_PATIENCE_US;
  for (; now < MIN(quiet_at, deadline); g_usleep(POLL_US)) {
    now = g_get_monotonic_time();
    if (!tm_sequence_visit(sequence, look_at_walks, &walks))
      break;
    if (walks.is_active)
      quiet_at = g_get_monotonic_time() + NEXT_SNAPSHOT_PATIENCE_US;
  }
  return TRUE;
}
