#include "ui/shell/recovery-offer.h"

#include "core/units.h"
#include "launch/recovery.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

/* On the window: the TmAbandoned items still to ask about. */
#define QUEUE_KEY "tm-abandoned"

enum {
  MAX_COMMAND_LENGTH = 200
};

static void ask_about_next(gpointer window);

static gpointer rebuild(gpointer folder, TmProgress *progress, GError **error)
{
  return tm_recovery_rebuild(&(TmAbandoned){.folder = folder}, progress, error);
}

static void on_rebuilt(gpointer window, gpointer result, const GError *error)
{
  g_autofree char *path = result;
  if (error) {
    tm_show_error(window, _("Cannot Recover the Recording"), error);
    return;
  }
  tm_window_open_new_run(window, path);
  ask_about_next(window);
}

static void on_answered(gpointer window, const char *reply)
{
  static const TmJobSteps steps = {rebuild, on_rebuilt, g_free, g_free};
  GPtrArray *queue = g_object_get_data(window, QUEUE_KEY);
  const TmAbandoned *abandoned = queue->pdata[0];
  gboolean discards = g_str_equal(reply, "discard");
  if (discards)
    tm_recovery_discard(abandoned);
  else if (g_str_equal(reply, "recover"))
    tm_job_run(tm_window_get_job(window), _("Recovering"), &steps, g_strdup(abandoned->folder),
               window);
  g_ptr_array_remove_index(queue, 0);
  if (discards)
    ask_about_next(window);
}

static void ask_about_next(gpointer window)
{
  const GPtrArray *queue = g_object_get_data(window, QUEUE_KEY);
  if (queue->len == 0)
    return;
  const TmAbandoned *abandoned = queue->pdata[0];
  g_autoptr(GDateTime) start =
      g_date_time_new_from_unix_local(abandoned->started_at / G_USEC_PER_SEC);
  g_autofree char *when = start ? g_date_time_format(start, "%x %X") : g_strdup("?");
  g_autofree char *command = g_strndup(abandoned->command, MAX_COMMAND_LENGTH);
  g_autofree char *body = g_strdup_printf(
      _("Tidemark ended before the recording of “%s”, started %s, was saved."), command, when);
  const TmReply replies[] = {
      {"later", _("_Not Now")},
      {"discard", _("_Discard"), ADW_RESPONSE_DESTRUCTIVE},
      {"recover", _("_Recover"), ADW_RESPONSE_SUGGESTED},
      {NULL},
  };
  tm_ask(window, _("Recover a Recording?"), body, replies, on_answered);
}

void tm_offer_recovery(TmWindow *window)
{
  g_object_set_data_full(G_OBJECT(window), QUEUE_KEY, tm_recovery_list(),
                         (GDestroyNotify)g_ptr_array_unref);
  ask_about_next(window);
}

void tm_mention_recovery(TmWindow *window)
{
  g_autoptr(GPtrArray) found = tm_recovery_list();
  if (found->len == 0)
    return;
  g_autofree char *count = tm_format_value(found->len, TM_UNIT_COUNT);
  g_autofree char *text = g_strdup_printf(
      ngettext("%s recording was left unsaved", "%s recordings were left unsaved", found->len),
      count);
  g_autoptr(AdwToast) toast = tm_toast_new(text);
  g_object_set(toast, "button-label", _("Recover…"), "action-name", "app.recover", "timeout", 0,
               NULL);
  tm_workspace_show_toast(tm_window_get_workspace(window), toast);
}
