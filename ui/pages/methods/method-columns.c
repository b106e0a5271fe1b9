#include "ui/pages/methods/method-columns.h"

#include "ui/pages/methods/method-cell.h"
#include "ui/widgets/column-order.h"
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

void tm_method_columns_read_order(GtkColumnView *view, TmListQuery *query)
{
  query->order = tm_column_order_read(view, &query->reversed);
}

void tm_method_columns_sort_by(GtkColumnView *view, TmMeasure measure)
{
  tm_column_order_choose(view, measure);
}

void tm_method_columns_add(GtkColumnView *view, TmMethodRows *rows, TmListKind kind)
{
  for (int measure = 0; measure < TM_N_MEASURES; measure++) {
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(
        title_of(measure, kind), tm_method_cell_factory_new(rows, kind, measure));
    g_object_set_data(G_OBJECT(column), "measure", GINT_TO_POINTER(measure));
    g_object_set_data(G_OBJECT(column), "kind", GINT_TO_POINTER(kind));
    gtk_column_view_column_set_expand(column, measure == TM_BY_NAME);
    gtk_column_view_column_set_resizable(column, TRUE);
    gtk_column_view_append_column(view, column);
  }
  tm_column_order_attach(view);
  tm_column_align_titles(view);
  tm_method_columns_sort_by(view, kind == TM_LIST_FLAT ? TM_BY_SELF : TM_BY_TOTAL);
  tm_copy_rows_attach(GTK_WIDGET(view), view, copy_cell, rows);
}

void tm_method_columns_fit(GtkColumnView *view, const TmProfile *profile, TmListKind kind)
{
  gboolean is_main = kind != TM_LIST_CALLERS && kind != TM_LIST_CALLEES;
  gtk_column_view_column_set_visible(tm_column_at(view, TM_BY_SELF),
                                     is_main && kind != TM_LIST_INVERTED);
  gtk_column_view_column_set_visible(tm_column_at(view, TM_BY_CALLS), profile->view->has_calls);
  gtk_column_view_column_set_visible(tm_column_at(view, TM_BY_ALLOCATIONS),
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
