#include "ui/pages/methods/list-scrolling.h"

enum {
  ROWS_AFTER = 2
};

#define PENDING "tm-pending-reveal"

typedef struct {
  guint position;
  gboolean is_laid_out;
} Reveal;

GtkWidget *tm_column_view_get_list(GtkColumnView *view)
{
  GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(view));
  while (!GTK_IS_LIST_VIEW(child))
    child = gtk_widget_get_next_sibling(child);
  return child;
}

static guint count_rows(GtkColumnView *view)
{
  return g_list_model_get_n_items(G_LIST_MODEL(gtk_column_view_get_model(view)));
}

void tm_column_view_scroll_to(GtkColumnView *view, guint position)
{
  g_object_set_data(G_OBJECT(view), PENDING, NULL);
  if (position < count_rows(view))
    gtk_widget_activate_action(tm_column_view_get_list(view), "list.scroll-to-item", "u", position);
}

/* Newer GTK takes a row that it has not laid out for one of no height, and stops just short of it.
 * A frame's tick comes before its layout, so this waits for the second. */
static gboolean finish_reveal(GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
  Reveal *reveal = data;
  if (g_object_get_data(G_OBJECT(view), PENDING) != reveal)
    return G_SOURCE_REMOVE;
  if (!reveal->is_laid_out) {
    reveal->is_laid_out = TRUE;
    return G_SOURCE_CONTINUE;
  }
  tm_column_view_scroll_to(GTK_COLUMN_VIEW(view), reveal->position);
  return G_SOURCE_REMOVE;
}

void tm_column_view_reveal(GtkColumnView *view, guint position)
{
  if (position >= count_rows(view))
    return;
  tm_column_view_scroll_to(view, MIN(position + ROWS_AFTER, count_rows(view) - 1));
  Reveal *reveal = g_memdup2(&(Reveal){position}, sizeof(Reveal));
  g_object_set_data(G_OBJECT(view), PENDING, reveal);
  gtk_widget_add_tick_callback(GTK_WIDGET(view), finish_reveal, reveal, g_free);
}
