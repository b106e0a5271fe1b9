#include "ui/widgets/query.h"

#include <glib/gi18n.h>

enum {
  REST_PER_RUN = 3,
};

typedef enum {
  CURRENT,
  OUTGROWN, /* only more of the recording has come, which can wait for the rest to end */
  STALE,
} Freshness;

struct _TmQuery {
  GObject parent_instance;
  const TmQuerySteps *steps;
  GtkWidget *widget;
  TmWorkspace *workspace;
  TmJob *job;
  Freshness freshness; /* of the latest run, finished or not */
  gint64 run_started;  /* monotonic microseconds */
  guint rest;          /* a timer */
};

G_DEFINE_FINAL_TYPE(TmQuery, tm_query, G_TYPE_OBJECT)

typedef struct {
  const TmQuerySteps *steps;
  TmQuestion question;
} Run;

static void free_run(gpointer data)
{
  Run *run = data;
  g_clear_pointer(&run->question.session, tm_session_unref);
  g_clear_pointer(&run->question.filters, tm_settings_free);
  if (run->question.details && run->steps->free_details)
    run->steps->free_details(run->question.details);
  g_free(run);
}

static Run *new_run(TmQuery *self)
{
  const TmQuerySteps *steps = self->steps;
  Run *run = g_new0(Run, 1);
  run->steps = steps;
  run->question.scope = *tm_workspace_get_scope(self->workspace);
  run->question.title = steps->title ? _(steps->title) : NULL;
  if (steps->watched & TM_WATCH_SESSION)
    run->question.session = tm_session_ref(tm_workspace_get_session(self->workspace));
  if (steps->watched & TM_WATCH_FILTERS)
    run->question.filters =
        tm_settings_copy(tm_settings_store_get(tm_workspace_get_store(self->workspace)));
  return run;
}

static gpointer work(gpointer data, TmProgress *progress, GError **error)
{
  const Run *run = data;
  return run->steps->work(&run->question, progress, error);
}

static gboolean is_due(TmQuery *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  if (self->freshness == CURRENT || !gtk_widget_get_mapped(self->widget) ||
      tm_job_is_running(self->job))
    return FALSE;
  if (!session)
    return !(self->steps->watched & TM_WATCH_SESSION);
  return self->freshness == STALE || !self->rest || !session->growing;
}

static void on_done(gpointer data, gpointer result, const GError *error);

static void run_if_due(TmQuery *self)
{
  if (!is_due(self))
    return;
  g_clear_handle_id(&self->rest, g_source_remove);
  self->freshness = CURRENT;
  self->run_started = g_get_monotonic_time();
  const TmJobSteps job_steps = {work, on_done, free_run, self->steps->free_result};
  Run *run = new_run(self);
  if (!self->steps->prepare || self->steps->prepare(self->widget, &run->question))
    tm_job_run(self->job, run->question.title, &job_steps, run, self);
  else
    free_run(run);
}

static void on_rested(gpointer data)
{
  TmQuery *self = data;
  self->rest = 0;
  run_if_due(self);
}

static void on_done(gpointer data, gpointer result, const GError *error)
{
  TmQuery *self = data;
  gint64 milliseconds = (g_get_monotonic_time() - self->run_started) / 1000;
  self->rest = g_timeout_add_once(milliseconds * REST_PER_RUN, on_rested, self);
  if (error) /* Cancel must not be answered with another run */
    self->freshness = CURRENT;
  self->steps->show(self->widget, result, error);
  run_if_due(self);
}

static void empty(TmQuery *self)
{
  tm_job_abandon(self->job);
  self->freshness = STALE;
  if (self->steps->show)
    self->steps->show(self->widget, NULL, NULL);
}

void tm_query_refresh(TmQuery *self, TmRefresh how)
{
  self->freshness = STALE;
  if (how == TM_REFRESH_FROM_EMPTY || !gtk_widget_get_mapped(self->widget))
    empty(self);
  else if (how == TM_REFRESH_AT_ONCE)
    tm_job_abandon(self->job);
  run_if_due(self);
}

static void on_session_changed(TmQuery *self, gboolean reloaded)
{
  if (reloaded && !(self->steps->watched & TM_WATCH_SESSION))
    return;
  if (reloaded && gtk_widget_get_mapped(self->widget))
    self->freshness = MAX(self->freshness, OUTGROWN);
  else
    empty(self);
  run_if_due(self);
}

static void on_scope_changed(TmQuery *self)
{
  if (self->steps->watched & TM_WATCH_SCOPE)
    tm_query_refresh(self, self->steps->on_change);
}

static void on_settings_changed(TmQuery *self, guint pages)
{
  if (self->steps->watched & TM_WATCH_FILTERS && pages & TM_SETUP_FILTERS)
    tm_query_refresh(self, self->steps->on_change);
}

/* The widget may have been hidden while it was behind. */
static void on_map(TmQuery *self)
{
  if (self->freshness != CURRENT)
    tm_query_refresh(self, TM_REFRESH_FROM_EMPTY);
}

TmQuery *tm_query_attach(GtkWidget *widget, TmWorkspace *workspace, TmJob *job,
                         const TmQuerySteps *steps)
{
  TmQuery *self = g_object_new(TM_TYPE_QUERY, NULL);
  self->steps = steps;
  self->widget = widget;
  self->workspace = g_object_ref(workspace);
  self->job = job ? g_object_ref(job) : g_object_ref_sink(TM_JOB(tm_job_new()));
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(on_scope_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(tm_workspace_get_store(workspace), "changed",
                          G_CALLBACK(on_settings_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(widget, "map", G_CALLBACK(on_map), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped(widget, "destroy", G_CALLBACK(g_object_unref), self);
  return self;
}

static void tm_query_finalize(GObject *object)
{
  TmQuery *self = TM_QUERY(object);
  g_clear_handle_id(&self->rest, g_source_remove);
  g_object_unref(self->job);
  g_object_unref(self->workspace);
  G_OBJECT_CLASS(tm_query_parent_class)->finalize(object);
}

static void tm_query_class_init(TmQueryClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_query_finalize;
}

static void tm_query_init(TmQuery *self)
{
  self->freshness = STALE;
}
