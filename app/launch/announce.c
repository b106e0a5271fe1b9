#include "launch/announce.h"

typedef struct {
  GObject *object;
  guint signal;
  char *text;
  GError *problem;
} News;

guint tm_announcement_new(GType type, const char *name, guint n_parameters)
{
  return g_signal_new(name, type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, n_parameters,
                      G_TYPE_STRING, G_TYPE_ERROR);
}

static gboolean deliver(gpointer data)
{
  News *news = data;
  g_signal_emit(news->object, news->signal, 0, news->text, news->problem);
  return G_SOURCE_REMOVE;
}

static void free_news(gpointer data)
{
  News *news = data;
  g_object_unref(news->object);
  g_free(news->text);
  g_clear_error(&news->problem);
  g_free(news);
}

void tm_announce(GMainContext *context, gpointer object, guint signal, const char *text,
                 const GError *problem)
{
  g_autoptr(GMainContext) kept = g_main_context_ref(context);
  News news = {object, signal, g_strdup(text), problem ? g_error_copy(problem) : NULL};
  g_autoptr(GSource) source = g_idle_source_new();
  g_source_set_priority(source, G_PRIORITY_DEFAULT);
  g_source_set_callback(source, deliver, g_memdup2(&news, sizeof news), free_news);
  g_source_attach(source, kept);
}
