#include "ui/pages/methods/method-columns.h"

#include "ui/pages/methods/method-cell.h"
#include "ui/widgets/copy-rows.h"

#include <glib/gi18n.h>

static const char *const TITLES[TM_N_MEASURES] = {N_("Method"), N_("Total"), N_("Self"),
                                                  N_("Calls"), N_("Allocations")};

static const char *title_of(TmMeasure measure, TmListKind kind)
{
  if (measure == TM_BY_NAME && kind == TM_LIST_CALLERS)
    return _("Callers");
  if (measure == TM_BY_NAME && kind == TM_LIST_CALLEES)
    return _("Callees");
  if (measure == TM_BY_TOTAL && kind == TM_LIST_INVERTED)
    return _("Self");
  if (measure == TM_BY_ALLOCATIONS)
    return kind == TM_LIST_TOP_DOWN ? _("Total Allocations") : _("Self Allocations");
  return _(TITLES[measure]);
}

static GtkColumnViewColumn *column_of(GtkColumnView *view, TmMeasure measure)
{
  g_autoptr(GtkColumnViewColumn) column =
      g_list_model_get_item(gtk_column_view_get_columns(view), measure);
  return column;
}

static int get_number(gpointer object, const char *key)
{
  return GPOINTER_TO_INT(g_object_get_data(object, key));
}

static char *copy_cell(gpointer item, GtkColumnViewColumn *column, gpointer rows)
{
  TmLine line;
  if (!tm_method_rows_get_line(rows, tm_position_of(item), &line))
    return NULL;
  return tm_method_cell_text(tm_listing_get_profile(tm_method_rows_get_listing(rows)), &line,
                             get_number(column, "kind"), get_number(column, "measure"));
}

/* GTK 4.8 does not tell which column sorts, so each column's sorter signs what it is given. */
static int sign_probe(gconstpointer probe, gconstpointer other, gpointer measure)
{
  g_object_set_data((GObject *)probe, "measure", measure);
  g_object_set_data((GObject *)other, "measure", measure);
  return -1;
}

void tm_method_columns_read_order(GtkColumnView *view, TmListQuery *query)
{
  g_autoptr(GObject) probe = g_object_new(G_TYPE_OBJECT, NULL);
  g_autoptr(GObject) other = g_object_new(G_TYPE_OBJECT, NULL);
  query->reversed = gtk_sorter_compare(gtk_column_view_get_sorter(view), probe, other) > 0;
  query->order = get_number(probe, "measure");
}

void tm_method_columns_sort_by(GtkColumnView *view, TmMeasure measure)
{
  TmListQuery now = {0};
  tm_method_columns_read_order(view, &now);
  gboolean reverse = now.order == measure && !now.reversed;
  gtk_column_view_sort_by_column(view, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column(view, column_of(view, measure),
                                 reverse ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

/* GTK has no property for this. */
static void align_figure_titles(GtkColumnView *view)
{
  GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(view)));
  while (title && (title = gtk_widget_get_next_sibling(title)))
    if (GTK_IS_BOX(gtk_widget_get_first_child(title)))
      gtk_widget_set_halign(gtk_widget_get_first_child(title), GTK_ALIGN_END);
}

void tm_method_columns_add(GtkColumnView *view, TmMethodRows *rows, TmListKind kind)
{
  for (int measure = 0; measure < TM_N_MEASURES; measure++) {
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(
        title_of(measure, kind), tm_method_cell_factory_new(rows, kind, measure));
    g_autoptr(GtkCustomSorter) sorter =
        gtk_custom_sorter_new(sign_probe, GINT_TO_POINTER(measure), NULL);
    g_object_set_data(G_OBJECT(column), "measure", GINT_TO_POINTER(measure));
    g_object_set_data(G_OBJECT(column), "kind", GINT_TO_POINTER(kind));
    gtk_column_view_column_set_sorter(column, GTK_SORTER(sorter));
    gtk_column_view_column_set_expand(column, measure == TM_BY_NAME);
    gtk_column_view_column_set_resizable(column, TRUE);
    gtk_column_view_append_column(view, column);
  }
  align_figure_titles(view);
  tm_method_columns_sort_by(view, kind == TM_LIST_FLAT ? TM_BY_SELF : TM_BY_TOTAL);
  tm_copy_rows_attach(GTK_WIDGET(view), view, copy_cell, rows);
}

void tm_method_columns_fit(GtkColumnView *view, const TmProfile *profile, TmListKind kind)
{
  gboolean is_main = kind != TM_LIST_CALLERS && kind != TM_LIST_CALLEES;
  gtk_column_view_column_set_visible(column_of(view, TM_BY_SELF),
                                     is_main && kind != TM_LIST_INVERTED);
  gtk_column_view_column_set_visible(column_of(view, TM_BY_CALLS), profile->view->has_calls);
  gtk_column_view_column_set_visible(column_of(view, TM_BY_ALLOCATIONS),
                                     is_main && profile->view->has_allocations);
}

GMenu *tm_method_columns_new_sort_menu(const char *action)
{
  GMenu *menu = g_menu_new();
  for (int measure = 0; measure < TM_N_MEASURES; measure++) {
    g_autofree char *detailed = g_strdup_printf("%s(%d)", action, measure);
    g_menu_append(menu, _(TITLES[measure]), detailed);
  }
  return menu;
}
