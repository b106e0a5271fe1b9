#include "ui/widgets/gc/range-figures.h"

#include "analysis/gc-figures.h"
#include "analysis/gc-wording.h"
#include "ui/widgets/query.h"

#include <glib/gi18n.h>

static const char *const HEADINGS[] = {N_("Total"), N_("p50"), N_("p95"), N_("p99"), N_("Max")};
#define N_HEADINGS G_N_ELEMENTS(HEADINGS)

struct _TmRangeFigures {
  GtkBox parent_instance;
  GtkLabel *count, *range;
  GtkGrid *grid;
  gboolean every_time;
  TmGcFigures *figures; /* as shown, or NULL */
};

G_DEFINE_FINAL_TYPE(TmRangeFigures, tm_range_figures, GTK_TYPE_BOX)

static GtkLabel *cell(TmRangeFigures *self, int column, int row)
{
  GtkWidget *label = gtk_grid_get_child_at(self->grid, column, row);
  if (!label) {
    label = g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, NULL);
    gtk_widget_add_css_class(label, column == 0 || row == 0 ? "dim-label" : "numeric");
    gtk_widget_add_css_class(label, "caption");
    if (column > 0)
      gtk_widget_add_css_class(label, "figure");
    gtk_grid_attach(self->grid, label, column, row, 1, 1);
  }
  return GTK_LABEL(label);
}

static void show_line(TmRangeFigures *self, int row, const char *name, TmDistribution times)
{
  const double values[N_HEADINGS] = {times.total, times.p50, times.p95, times.p99, times.max};
  gtk_label_set_text(cell(self, 0, row), name);
  for (gsize i = 0; i < N_HEADINGS; i++) {
    GtkLabel *label = cell(self, (int)i + 1, row);
    g_autofree char *value = tm_format_value(values[i], TM_UNIT_DURATION);
    /* Translators: read out as "Pause p99: 3 ms". */
    g_autofree char *spoken = g_strdup_printf(_("%s %s: %s"), name, _(HEADINGS[i]), value);
    gtk_label_set_text(cell(self, (int)i + 1, 0), _(HEADINGS[i]));
    gtk_label_set_text(label, isnan(values[i]) ? "—" : value);
    gtk_accessible_update_property(GTK_ACCESSIBLE(label), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken,
                                   -1);
  }
}

static void show(gpointer widget, gpointer result, const GError *error)
{
  TmRangeFigures *self = widget;
  g_clear_pointer(&self->figures, tm_gc_figures_unref);
  const TmGcFigures *figures = self->figures = result;
  g_autofree char *count = figures ? tm_gc_figures_describe_count(figures) : g_strdup("");
  g_autofree char *range = figures ? tm_gc_figures_describe_range(figures) : g_strdup("");
  gtk_label_set_text(self->count, count);
  gtk_label_set_text(self->range, range);

  int row = 1;
  for (guint i = 0; figures && i < figures->n_times; i++)
    show_line(self, row++, tm_field_label(figures->session, figures->times[i].field),
              figures->times[i].distribution);
  while (gtk_grid_get_child_at(self->grid, 0, row))
    gtk_grid_remove_row(self->grid, row);
}

typedef struct {
  gboolean every_time;
  TmGcFigures *older; /* or NULL */
} Details;

static void free_details(gpointer details)
{
  g_clear_pointer(&((Details *)details)->older, tm_gc_figures_unref);
  g_free(details);
}

static gboolean prepare(gpointer widget, TmQuestion *question)
{
  const TmRangeFigures *self = widget;
  Details details = {self->every_time, self->figures ? tm_gc_figures_ref(self->figures) : NULL};
  question->details = g_memdup2(&details, sizeof details);
  return TRUE;
}

static gpointer compute(const TmQuestion *question, TmProgress *progress, GError **error)
{
  const Details *details = question->details;
  return tm_gc_figures_new(question->session, &question->scope, details->every_time,
                           details->older);
}

static const TmQuerySteps STEPS = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE,
    .on_change = TM_REFRESH_AFTERWARDS,
    .prepare = prepare,
    .work = compute,
    .show = show,
    .free_details = free_details,
    .free_result = (GDestroyNotify)tm_gc_figures_unref,
};

void tm_range_figures_set_workspace(TmRangeFigures *self, TmWorkspace *workspace,
                                    gboolean every_time)
{
  self->every_time = every_time;
  tm_query_attach(GTK_WIDGET(self), workspace, NULL, &STEPS);
}

static void tm_range_figures_dispose(GObject *object)
{
  TmRangeFigures *self = TM_RANGE_FIGURES(object);
  g_clear_pointer(&self->figures, tm_gc_figures_unref);
  G_OBJECT_CLASS(tm_range_figures_parent_class)->dispose(object);
}

static void tm_range_figures_class_init(TmRangeFiguresClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_range_figures_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/range-figures.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRangeFigures, count);
  gtk_widget_class_bind_template_child(widget_class, TmRangeFigures, range);
  gtk_widget_class_bind_template_child(widget_class, TmRangeFigures, grid);
}

static void tm_range_figures_init(TmRangeFigures *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
