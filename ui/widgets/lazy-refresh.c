#include "ui/widgets/lazy-refresh.h"

#define SLICE_US 5000

static GHashTable *waiting; /* from widget to TmRefreshFunc; NULL once it is empty */

static gboolean refresh_some(gpointer data)
{
  gint64 deadline = g_get_monotonic_time() + SLICE_US;
  GHashTableIter calls;
  g_hash_table_iter_init(&calls, waiting);
  for (gpointer widget, refresh; g_hash_table_iter_next(&calls, &widget, &refresh);) {
    g_hash_table_iter_remove(&calls);
    ((TmRefreshFunc *)refresh)(widget);
    if (g_get_monotonic_time() > deadline)
      return G_SOURCE_CONTINUE;
  }
  g_clear_pointer(&waiting, g_hash_table_unref);
  return G_SOURCE_REMOVE;
}

void tm_lazy_refresh(GtkWidget *widget, TmRefreshFunc *refresh)
{
  if (gtk_widget_get_mapped(widget)) {
    refresh(widget);
    return;
  }
  if (!waiting) {
    waiting = g_hash_table_new(NULL, NULL);
    g_idle_add(refresh_some, NULL);
  }
  g_hash_table_insert(waiting, widget, (gpointer)refresh);
}

void tm_lazy_refresh_flush(GtkWidget *widget)
{
  gpointer refresh = NULL;
  if (waiting && g_hash_table_steal_extended(waiting, widget, NULL, &refresh))
    ((TmRefreshFunc *)refresh)(widget);
}

void tm_lazy_refresh_cancel(GtkWidget *widget)
{
  if (waiting)
    g_hash_table_remove(waiting, widget);
}
