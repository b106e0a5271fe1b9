#include "ui/widgets/job.h"

enum {
  TICK_MS = 100,
  TICKS_BEFORE_SHOWING = 3,
};

typedef struct {
  TmJobSteps steps;
  gpointer input;
  TmProgress progress; /* owns its cancellable */
  GWeakRef job;
  GWeakRef owner;
} Run;

struct _TmJob {
  GtkWidget parent_instance;
  GtkLabel *title;
  GtkProgressBar *bar;
  Run *run; /* owned by its task */
  guint ticker;
  guint ticks;
};

G_DEFINE_FINAL_TYPE(TmJob, tm_job, GTK_TYPE_WIDGET)

GtkWidget *tm_job_new(void)
{
  return g_object_new(TM_TYPE_JOB, NULL);
}

static void free_run(gpointer data)
{
  Run *run = data;
  if (run->steps.free_input && run->input)
    run->steps.free_input(run->input);
  g_object_unref(run->progress.cancellable);
  g_weak_ref_clear(&run->job);
  g_weak_ref_clear(&run->owner);
  g_free(run);
}

static void become_idle(TmJob *self)
{
  self->run = NULL;
  self->ticks = 0;
  g_clear_handle_id(&self->ticker, g_source_remove);
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void interrupt(TmJob *self)
{
  if (self->run)
    g_cancellable_cancel(self->run->progress.cancellable);
}

void tm_job_abandon(TmJob *self)
{
  interrupt(self);
  become_idle(self);
}

/* Does not wait for the worker, which may be stuck reading a pipe. */
static void cancel(TmJob *self)
{
  if (!self->run)
    return;
  TmJobSteps steps = self->run->steps;
  g_autoptr(GObject) owner = g_weak_ref_get(&self->run->owner);
  g_autoptr(GCancellable) cancellable = g_object_ref(self->run->progress.cancellable);
  g_autoptr(GError) error = NULL;
  tm_job_abandon(self);
  if (owner && g_cancellable_set_error_if_cancelled(cancellable, &error))
    steps.done(owner, NULL, error);
}

gboolean tm_job_is_running(TmJob *self)
{
  return self->run != NULL;
}

static gboolean tick(gpointer data)
{
  TmJob *self = data;
  double fraction = tm_progress_get_fraction(&self->run->progress);
  if (fraction > 0)
    gtk_progress_bar_set_fraction(self->bar, fraction);
  else
    gtk_progress_bar_pulse(self->bar);
  if (++self->ticks == TICKS_BEFORE_SHOWING)
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
  return G_SOURCE_CONTINUE;
}

static void work(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;
  GError *error = NULL;
  gpointer result = run->steps.work(run->input, &run->progress, &error);
  if (error)
    g_task_return_error(task, error);
  else
    g_task_return_pointer(task, result, result ? run->steps.free_result : NULL);
}

static void on_work_finished(GObject *source, GAsyncResult *task, gpointer data)
{
  Run *run = data;
  g_autoptr(TmJob) self = g_weak_ref_get(&run->job);
  g_autoptr(GObject) owner = g_weak_ref_get(&run->owner);
  if (!self || self->run != run)
    return;
  become_idle(self);
  if (!owner)
    return;
  g_autoptr(GError) error = NULL;
  gpointer result = g_task_propagate_pointer(G_TASK(task), &error);
  run->steps.done(owner, result, error);
}

void tm_job_run(TmJob *self, const char *title, const TmJobSteps *steps, gpointer input,
                gpointer owner)
{
  interrupt(self);
  if (!title)
    become_idle(self);
  else if (!self->ticker)
    self->ticker = g_timeout_add(TICK_MS, tick, self);
  gtk_label_set_text(self->title, title ? title : "");

  Run *run = self->run = g_new0(Run, 1);
  run->steps = *steps;
  run->input = input;
  run->progress.cancellable = g_cancellable_new();
  g_weak_ref_init(&run->job, self);
  g_weak_ref_init(&run->owner, owner);

  g_autoptr(GTask) task = g_task_new(NULL, NULL, on_work_finished, run);
  g_task_set_task_data(task, run, free_run);
  g_task_run_in_thread(task, work);
}

static void tm_job_dispose(GObject *object)
{
  TmJob *self = TM_JOB(object);
  tm_job_abandon(self);
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self)));)
    gtk_widget_unparent(child);
  G_OBJECT_CLASS(tm_job_parent_class)->dispose(object);
}

static void tm_job_class_init(TmJobClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_job_dispose;
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/job.ui");
  gtk_widget_class_bind_template_child(widget_class, TmJob, title);
  gtk_widget_class_bind_template_child(widget_class, TmJob, bar);
  gtk_widget_class_bind_template_callback(widget_class, cancel);
}

static void tm_job_init(TmJob *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
