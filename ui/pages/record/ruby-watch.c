#include "ui/pages/record/ruby-watch.h"

#include "launch/attach/rubies.h"

#define WATCH_KEY "tm-ruby-watch"

enum {
  PERIOD_MS = 1500
};

typedef struct {
  TmRubiesListed *listed;
  GCancellable *listing; /* while a worker is at it */
  guint timer;
} Watch;

static void stop(GtkWidget *widget)
{
  Watch *watch = g_object_get_data(G_OBJECT(widget), WATCH_KEY);
  g_cancellable_cancel(watch->listing);
  g_clear_object(&watch->listing);
  g_clear_handle_id(&watch->timer, g_source_remove);
}

static void list(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_task_return_pointer(task, tm_running_rubies(cancellable), (GDestroyNotify)g_ptr_array_unref);
}

static void on_due(gpointer widget)
{
  ((Watch *)g_object_get_data(widget, WATCH_KEY))->timer = 0;
  tm_watch_rubies_now(widget);
}

/* A cancelled task gives no result, and the widget may be gone by then. */
static void on_listed(GObject *source, GAsyncResult *task, gpointer widget)
{
  g_autoptr(GPtrArray) rubies = g_task_propagate_pointer(G_TASK(task), NULL);
  if (!rubies)
    return;
  Watch *watch = g_object_get_data(widget, WATCH_KEY);
  g_clear_object(&watch->listing);
  watch->timer = g_timeout_add_once(PERIOD_MS, on_due, widget);
  watch->listed(widget, rubies);
}

void tm_watch_rubies_now(GtkWidget *widget)
{
  stop(widget);
  if (!gtk_widget_get_mapped(widget))
    return;
  Watch *watch = g_object_get_data(G_OBJECT(widget), WATCH_KEY);
  watch->listing = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(NULL, watch->listing, on_listed, widget);
  g_task_run_in_thread(task, list);
}

void tm_watch_rubies(GtkWidget *widget, TmRubiesListed *listed)
{
  g_object_set_data_full(G_OBJECT(widget), WATCH_KEY, g_memdup2(&(Watch){listed}, sizeof(Watch)),
                         g_free);
  g_signal_connect_after(widget, "map", G_CALLBACK(tm_watch_rubies_now), NULL);
  g_signal_connect(widget, "unmap", G_CALLBACK(stop), NULL);
}
