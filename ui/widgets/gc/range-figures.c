#include "ui/widgets/gc/range-figures.h"

#include "analysis/gc-wording.h"
#include "ui/widgets/job.h"

#include <glib/gi18n.h>

static const TmGcField TIMES[] = {TM_GC_PAUSE, TM_GC_WALL,    TM_GC_MARK,
                                  TM_GC_SWEEP, TM_GC_COMPACT, TM_GC_CPU};
static const char *const HEADINGS[] = {N_("Total"), N_("p50"), N_("p95"), N_("p99"), N_("Max")};
#define N_TIMES G_N_ELEMENTS(TIMES)
#define N_HEADINGS G_N_ELEMENTS(HEADINGS)

struct _TmRangeFigures {
  GtkBox parent_instance;
  GtkLabel *count, *range;
  GtkWidget *clear;
  GtkGrid *grid;
  TmWorkspace *workspace;
  TmJob *job;
  gboolean every_time;
  gboolean stale;
};

G_DEFINE_FINAL_TYPE(TmRangeFigures, tm_range_figures, GTK_TYPE_BOX)

typedef struct {
  TmSession *session;
  TmScope scope;
  gboolean every_time;
  guint count, majors, of_known_kind;
  gboolean listed[N_TIMES];
  TmDistribution times[N_TIMES];
} Figures;

static void free_figures(gpointer figures)
{
  tm_session_unref(((Figures *)figures)->session);
  g_free(figures);
}

static gpointer compute(gpointer input, TmProgress *progress, GError **error)
{
  Figures *figures = g_memdup2(input, sizeof(Figures));
  const TmSession *session = tm_session_ref(figures->session);
  g_autoptr(GArray) rows = tm_scope_select(&figures->scope, session);
  figures->count = rows->len;
  for (guint i = 0; i < rows->len; i++) {
    TmAnswer major = session->gcs.rows[g_array_index(rows, guint32, i)].major;
    figures->majors += major == TM_YES;
    figures->of_known_kind += major != TM_UNKNOWN;
  }
  for (gsize i = 0; i < N_TIMES; i++) {
    figures->listed[i] = TIMES[i] == tm_session_cost_field(session) ||
                         (figures->every_time && session->gcs.columns[TIMES[i]]);
    if (figures->listed[i])
      figures->times[i] = tm_gc_distribution(&session->gcs, rows, TIMES[i]);
  }
  return figures;
}

static GtkLabel *cell(TmRangeFigures *self, int column, int row)
{
  GtkWidget *label = gtk_grid_get_child_at(self->grid, column, row);
  if (!label) {
    label = g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, NULL);
    gtk_widget_add_css_class(label, column == 0 || row == 0 ? "dim-label" : "numeric");
    if (row == 0 || self->every_time)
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

static void show_lines(TmRangeFigures *self, const Figures *figures)
{
  int row = 1;
  for (gsize i = 0; figures && i < N_TIMES; i++)
    if (figures->listed[i])
      show_line(self, row++, tm_field_label(figures->session, TIMES[i]), figures->times[i]);
  while (gtk_grid_get_child_at(self->grid, 0, row))
    gtk_grid_remove_row(self->grid, row);
}

static void show_count(TmRangeFigures *self, const Figures *figures)
{
  g_autofree char *count = g_strdup_printf(
      ngettext("%'u collection", "%'u collections", figures->count), figures->count);
  g_autofree char *majors =
      figures->count > 0 && figures->of_known_kind == figures->count
          ? g_strdup_printf(ngettext("%'u major", "%'u major", figures->majors), figures->majors)
          : NULL;
  g_autofree char *text = g_strjoin(", ", count, majors, NULL);
  gtk_label_set_text(self->count, text);

  g_autofree char *range =
      tm_scope_has_range(&figures->scope)
          ? tm_range_describe(figures->session, figures->scope.from, figures->scope.to)
          : NULL;
  g_autofree char *selected = range ? g_strdup_printf(_("Selected: %s"), range) : NULL;
  gtk_label_set_text(self->range, range ? selected : _("Whole session"));
  gtk_widget_set_visible(self->clear, range != NULL);
}

static void compute_if_stale(TmRangeFigures *self);

static void on_computed(gpointer self, gpointer figures, const GError *error)
{
  show_count(self, figures);
  show_lines(self, figures);
  free_figures(figures);
  compute_if_stale(self);
}

static void compute_if_stale(TmRangeFigures *self)
{
  static const TmJobSteps steps = {compute, on_computed, free_figures, free_figures};
  TmSession *session = tm_workspace_get_session(self->workspace);
  if (!self->stale || !session || !gtk_widget_get_mapped(GTK_WIDGET(self)) ||
      tm_job_is_running(self->job))
    return;
  self->stale = FALSE;
  Figures order = {tm_session_ref(session), *tm_workspace_get_scope(self->workspace),
                   self->every_time};
  tm_job_run(self->job, NULL, &steps, g_memdup2(&order, sizeof order), self);
}

/* Figures that are out of date must not be what a page first shows. */
static void refresh(TmRangeFigures *self, gboolean keep_showing)
{
  if (!keep_showing || !gtk_widget_get_mapped(GTK_WIDGET(self))) {
    tm_job_abandon(self->job);
    gtk_label_set_text(self->count, "");
    gtk_label_set_text(self->range, "");
    show_lines(self, NULL);
  }
  self->stale = TRUE;
  compute_if_stale(self);
}

static void on_scope_changed(TmRangeFigures *self)
{
  refresh(self, TRUE);
}

static void on_clear(TmRangeFigures *self)
{
  tm_workspace_select_range(self->workspace, -INFINITY, INFINITY);
}

void tm_range_figures_set_workspace(TmRangeFigures *self, TmWorkspace *workspace,
                                    gboolean every_time)
{
  self->workspace = g_object_ref(workspace);
  self->every_time = every_time;
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(refresh), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(on_scope_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect(self, "map", G_CALLBACK(compute_if_stale), NULL);
}

static void tm_range_figures_dispose(GObject *object)
{
  TmRangeFigures *self = TM_RANGE_FIGURES(object);
  if (self->workspace)
    g_signal_handlers_disconnect_by_data(self->workspace, self);
  g_clear_object(&self->job);
  g_clear_object(&self->workspace);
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
  gtk_widget_class_bind_template_child(widget_class, TmRangeFigures, clear);
  gtk_widget_class_bind_template_child(widget_class, TmRangeFigures, grid);
  gtk_widget_class_bind_template_callback(widget_class, on_clear);
}

static void tm_range_figures_init(TmRangeFigures *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->job = TM_JOB(g_object_ref_sink(tm_job_new()));
}
