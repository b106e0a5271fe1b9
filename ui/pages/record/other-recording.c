#include "ui/pages/record/other-recording.h"

#include "launch/control/client.h"
#include "launch/history/fetch.h"
#include "ui/widgets/job.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

struct _TmOtherRecording {
  GtkBox parent_instance;
  TmJob *job;
  TmWorkspace *workspace;
  GPid pid;
};

G_DEFINE_FINAL_TYPE(TmOtherRecording, tm_other_recording, GTK_TYPE_BOX)

typedef gpointer Work(gpointer pid, TmProgress *progress, GError **error);

static gpointer fetch_latest(gpointer pid, TmProgress *progress, GError **error)
{
  return tm_history_fetch(GPOINTER_TO_INT(pid), progress, error);
}

/* The other Tidemark keeps its own file. */
static gpointer end_and_fetch(gpointer pid, TmProgress *progress, GError **error)
{
  g_autoptr(GError) failure = NULL;
  g_free(tm_control_stop(GPOINTER_TO_INT(pid), NULL, progress->cancellable, &failure));
  if (!failure)
    return fetch_latest(pid, progress, error);
  g_propagate_error(error, g_steal_pointer(&failure));
  return NULL;
}

static void on_fetched(gpointer owner, gpointer result, const GError *error)
{
  TmOtherRecording *self = owner;
  g_autoptr(TmKeptRun) run = result;
  if (error) {
    tm_show_error(owner, _("Cannot Get the Session"), error);
    return;
  }
  tm_workspace_notify_history(self->workspace);
  gtk_widget_activate_action(owner, "win.open-path", "^ay", run->path);
}

static void fetch(TmOtherRecording *self, Work *work)
{
  const TmJobSteps steps = {work, on_fetched, NULL, (GDestroyNotify)tm_kept_run_free};
  if (self->pid && !tm_job_is_running(self->job))
    tm_job_run(self->job, _("Saving"), &steps, GINT_TO_POINTER(self->pid), self);
}

static void open_latest(TmOtherRecording *self)
{
  fetch(self, fetch_latest);
}

static void on_end_answered(gpointer self, const char *reply)
{
  if (g_str_equal(reply, "end"))
    fetch(self, end_and_fetch);
}

static void ask_to_end(TmOtherRecording *self)
{
  const TmReply replies[] = {
      {"cancel", _("_Cancel")}, {"end", _("_End the Session"), ADW_RESPONSE_DESTRUCTIVE}, {NULL}};
  tm_ask(GTK_WIDGET(self), _("End the Other Tidemark’s Session?"),
         _("The program runs on, unrecorded. The session is saved, and opens here."), replies,
         on_end_answered);
}

static gpointer ask_for_snapshot(gpointer pid, TmProgress *progress, GError **error)
{
  return tm_control_snapshot(GPOINTER_TO_INT(pid), error) ? pid : NULL;
}

static void on_snapshot_asked(gpointer owner, gpointer result, const GError *error)
{
  if (error)
    tm_show_error(owner, _("Cannot Take a Heap Snapshot"), error);
  else
    tm_workspace_toast(TM_OTHER_RECORDING(owner)->workspace, "%s",
                       _("The heap snapshot goes into the other Tidemark’s session"));
}

static void take_snapshot(TmOtherRecording *self)
{
  static const TmJobSteps steps = {ask_for_snapshot, on_snapshot_asked};
  if (!tm_job_is_running(self->job))
    tm_job_run(self->job, _("Taking a heap snapshot…"), &steps, GINT_TO_POINTER(self->pid), self);
}

void tm_other_recording_follow(TmOtherRecording *self, TmWorkspace *workspace)
{
  self->workspace = workspace;
}

void tm_other_recording_set_pid(TmOtherRecording *self, GPid pid)
{
  self->pid = pid;
  gtk_widget_set_visible(GTK_WIDGET(self), pid != 0);
}

static void tm_other_recording_class_init(TmOtherRecordingClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/other-recording.ui");
  gtk_widget_class_bind_template_child(widget_class, TmOtherRecording, job);
  gtk_widget_class_bind_template_callback(widget_class, open_latest);
  gtk_widget_class_bind_template_callback(widget_class, take_snapshot);
  gtk_widget_class_bind_template_callback(widget_class, ask_to_end);
}

static void tm_other_recording_init(TmOtherRecording *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
