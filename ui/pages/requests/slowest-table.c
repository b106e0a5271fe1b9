#include "ui/pages/requests/slowest-table.h"

#include "analysis/common.h"
#include "chart/latency/state-bar.h"
#include "ui/widgets/figure-table.h"

#include <glib/gi18n.h>

#define MAX_ROWS 50

struct _TmSlowestTable {
  AdwBin parent_instance;
  TmFigureTable *table;
  const TmLatencyPlot *plot;
};

G_DEFINE_FINAL_TYPE(TmSlowestTable, tm_slowest_table, ADW_TYPE_BIN)

enum {
  LATENCY,
  START,
  STATES,
  N_COLUMNS
};

static const TmFigureColumn COLUMNS[N_COLUMNS] = {
    [LATENCY] = {N_("Slowest"), 7},
    [START] = {N_("Start"), 9},
    [STATES] = {N_("Time Spent"), 6, TM_CELL_BAR},
};

static guint32 row_at(const TmSlowestTable *self, guint position)
{
  return tm_row_at(self->plot->group->rows, position);
}

static TmRequestMean figures_at(gpointer table, guint position)
{
  return tm_latency_plot_figures(TM_SLOWEST_TABLE(table)->plot, row_at(table, position));
}

static char *text_at(gpointer table, guint position, guint column)
{
  const TmSlowestTable *self = table;
  const TmRequestSlice *request =
      tm_request_at(self->plot->groups->session, row_at(self, position));
  if (column == STATES)
    return tm_word_shares(figures_at(table, position).seconds);
  return column == START ? tm_format_value(request->slice.start, TM_UNIT_INSTANT)
                         : tm_format_value(tm_request_latency(request), TM_UNIT_DURATION);
}

static void paint_states(gpointer table, guint position, TmPainter *painter, TmRect area)
{
  TmRequestMean figures = figures_at(table, position);
  tm_paint_state_bar(painter, area, &figures);
}

static const TmFigureTableKind SLOWEST = {N_("Slowest requests"), COLUMNS, N_COLUMNS, text_at,
                                          paint_states};

void tm_slowest_table_show(TmSlowestTable *self, const TmLatencyPlot *plot, guint rank,
                           gboolean reveal)
{
  guint length = plot ? MIN(plot->group->rows->len, MAX_ROWS) : 0;
  if (plot != self->plot) {
    self->plot = plot;
    tm_figure_table_set_length(self->table, length);
    if (reveal)
      tm_figure_table_select(self->table, 0, TRUE);
  }
  tm_figure_table_select(self->table, rank < length ? rank : TM_NONE, reveal);
}

static void on_row_chosen(TmSlowestTable *self, guint position)
{
  g_signal_emit_by_name(self, "request-chosen", row_at(self, position));
}

static void on_row_activated(TmSlowestTable *self)
{
  g_signal_emit_by_name(self, "request-activated");
}

static void tm_slowest_table_class_init(TmSlowestTableClass *class)
{
  g_signal_new("request-chosen", TM_TYPE_SLOWEST_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new("request-activated", TM_TYPE_SLOWEST_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void tm_slowest_table_init(TmSlowestTable *self)
{
  self->table = g_object_new(TM_TYPE_FIGURE_TABLE, NULL);
  tm_figure_table_set_up(self->table, &SLOWEST, self);
  g_signal_connect_swapped(self->table, "row-chosen", G_CALLBACK(on_row_chosen), self);
  g_signal_connect_swapped(self->table, "row-activated", G_CALLBACK(on_row_activated), self);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->table));
}
