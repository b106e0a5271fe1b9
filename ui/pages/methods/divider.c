#include "ui/pages/methods/divider.h"

enum {
  STEP_PIXELS = 48
};

static void place(gpointer data)
{
  g_autoptr(GtkPaned) paned = data;
  GtkWidget *details = gtk_paned_get_end_child(paned);
  int height = gtk_widget_get_height(GTK_WIDGET(paned)), needed = 0;
  if (!details || height == 0)
    return;
  gboolean is_placed = FALSE;
  g_object_get(paned, "position-set", &is_placed, NULL);
  gtk_widget_measure(details, GTK_ORIENTATION_VERTICAL, -1, &needed, NULL, NULL, NULL);
  int wanted = is_placed ? gtk_paned_get_position(paned) : height * 2 / 3;
  gtk_paned_set_position(paned, MAX(MIN(wanted, height - needed), 0));
}

/* The signal comes during layout, when nothing may be moved. */
static void on_resized(GtkPaned *paned)
{
  g_idle_add_once(place, g_object_ref(paned));
}

void tm_divider_keep_placed(GtkPaned *paned)
{
  g_signal_connect(paned, "notify::max-position", G_CALLBACK(on_resized), NULL);
}

void tm_divider_step(GtkPaned *paned, int step)
{
  gtk_paned_set_position(paned, MAX(gtk_paned_get_position(paned) - STEP_PIXELS * step, 0));
}
