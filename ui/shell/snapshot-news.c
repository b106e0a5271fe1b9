#include "ui/shell/snapshot-news.h"

#include "core/heap-snapshot.h"
#include "core/reader/snapshot-news.h"

#include <glib/gi18n.h>

#define WAIT_KEY "tm-snapshot-wait"

enum {
  PATIENCE_SECONDS = 30,
  REFUSAL_SECONDS = 15,
};

/* What the recording had when the user last asked. */
typedef struct {
  TmWorkspace *workspace;
  guint n_taken;
  GHashTable *warnings;
  guint timer; /* 0 once something has been told */
} Wait;

static void free_wait(gpointer data)
{
  Wait *wait = data;
  g_clear_handle_id(&wait->timer, g_source_remove);
  g_hash_table_unref(wait->warnings);
  g_free(wait);
}

/* Sets `last` to the latest of them, if there is one. */
static guint count_asked_for(const TmSession *session, const TmHeapSnapshot **last)
{
  guint count = 0;
  for (guint32 row = 0; row < session->heap_snapshots->len; row++)
    if (tm_session_heap_snapshot(session, row)->reason == TM_SNAPSHOT_ASKED_FOR) {
      *last = tm_session_heap_snapshot(session, row);
      count++;
    }
  return count;
}

/* Remembers those on heap snapshots, and returns the last that is new; else NULL. */
static const char *take_warnings(Wait *wait, const TmSession *session)
{
  const char *news = NULL;
  for (guint i = 0; i < session->warnings->len; i++)
    if (tm_warning_is_snapshot_news(session->warnings->pdata[i]) &&
        g_hash_table_add(wait->warnings, g_strdup(session->warnings->pdata[i])))
      news = session->warnings->pdata[i];
  return news;
}

static void tell_arrival(TmWorkspace *workspace, const TmHeapSnapshot *snapshot)
{
  g_autofree char *bytes = tm_format_value(snapshot->bytes, TM_UNIT_BYTES);
  g_autofree char *text = g_strdup_printf(_("Took a heap snapshot, which holds %s"), bytes);
  g_autoptr(AdwToast) toast = tm_toast_new(text);
  adw_toast_set_button_label(toast, _("Explore Memory"));
  adw_toast_set_detailed_action_name(toast, "win.page::memory");
  tm_workspace_show_toast(workspace, toast);
}

static void tell_trouble(TmWorkspace *workspace, const char *text)
{
  g_autoptr(AdwToast) toast = tm_toast_new(text);
  adw_toast_set_timeout(toast, REFUSAL_SECONDS);
  tm_workspace_show_toast(workspace, toast);
}

static void lose_patience(gpointer data)
{
  Wait *wait = data;
  wait->timer = 0;
  tell_trouble(wait->workspace,
               _("No heap snapshot has arrived yet. The session’s notes say if it was refused."));
}

static void on_session_changed(TmWorkspace *workspace)
{
  Wait *wait = g_object_get_data(G_OBJECT(workspace), WAIT_KEY);
  const TmSession *session = tm_workspace_get_session(workspace);
  if (!session || !session->growing) {
    g_signal_handlers_disconnect_by_func(workspace, on_session_changed, NULL);
    g_object_set_data(G_OBJECT(workspace), WAIT_KEY, NULL);
    return;
  }
  const TmHeapSnapshot *last = NULL;
  guint n_taken = count_asked_for(session, &last);
  const char *warning = take_warnings(wait, session);
  if (warning)
    tell_trouble(workspace, warning);
  else if (n_taken > wait->n_taken)
    tell_arrival(workspace, last);
  else
    return;
  wait->n_taken = n_taken;
  g_clear_handle_id(&wait->timer, g_source_remove);
}

void tm_ask_for_heap_snapshot(TmWorkspace *workspace)
{
  const TmSession *session = tm_workspace_get_session(workspace);
  Wait *wait = g_new0(Wait, 1);
  wait->workspace = workspace;
  wait->warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  wait->timer = g_timeout_add_once(PATIENCE_SECONDS * 1000, lose_patience, wait);
  if (session && session->growing) {
    wait->n_taken = count_asked_for(session, &(const TmHeapSnapshot *){NULL});
    take_warnings(wait, session);
  }
  if (!g_object_get_data(G_OBJECT(workspace), WAIT_KEY))
    g_signal_connect(workspace, "session-changed", G_CALLBACK(on_session_changed), NULL);
  g_object_set_data_full(G_OBJECT(workspace), WAIT_KEY, wait, free_wait);
  tm_recording_take_heap_snapshot(tm_runner_get_recording(tm_workspace_get_runner(workspace)));
  tm_workspace_toast(workspace, _("Taking a heap snapshot…"));
}
