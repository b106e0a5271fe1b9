#include "ui/pages/compare/compare-page.h"

#include "chart/analysis/overlay-chart.h"
#include "launch/history/history.h"
#include "ui/pages/compare/run-list.h"
#include "ui/widgets/query.h"
#include "ui/widgets/sheets/chart-card.h"
#include "ui/widgets/sheets/column.h"
#include "ui/widgets/sheets/scope-bar.h"
#include "ui/widgets/sheets/sheet-view.h"

#include <glib/gi18n.h>

/* Worded on the worker too, since ranking many methods takes time. */
typedef struct {
  TmComparison *comparison;
  TmSheet *metrics, *details;
  gboolean has_uncollected;
} Answer;

struct _TmComparePage {
  GtkBox parent_instance;
  TmRunList *base_runs, *new_runs;
  TmScopeBar *scope_bar;
  TmJob *job;
  GtkWidget *hint, *cancelled, *copy;
  TmSheetView *metrics, *details;
  AdwBin *overlay;

  TmWorkspace *workspace;
  TmQuery *query;
  Answer *answer;
  gboolean by_hand; /* the user made the lists, so another run leaves them alone */
  gboolean stale;   /* another session has opened since the lists were filled */
};

G_DEFINE_FINAL_TYPE(TmComparePage, tm_compare_page, GTK_TYPE_BOX)

static void free_answer(gpointer data)
{
  Answer *answer = data;
  tm_comparison_free(answer->comparison);
  g_clear_pointer(&answer->metrics, tm_sheet_free);
  g_clear_pointer(&answer->details, tm_sheet_free);
  g_free(answer);
}

static GPtrArray *measure_side(const TmQuestion *question, TmSide side, TmProgress *progress,
                               GError **error)
{
  const GPtrArray *sides = question->details;
  const GPtrArray *listed = sides->pdata[side];
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_run_free);
  for (guint i = 0; i < listed->len; i++) {
    const TmListedRun *source = listed->pdata[i];
    if (!tm_progress_update(progress, (side + (double)i / listed->len) / TM_N_SIDES, error))
      return NULL;
    TmRun *run = tm_run_new(source->session, source->name, &question->scope, question->filters,
                            &(TmProgress){progress->cancellable}, error);
    if (!run)
      return NULL;
    g_ptr_array_add(runs, run);
  }
  return g_steal_pointer(&runs);
}

static gpointer compare(const TmQuestion *question, TmProgress *progress, GError **error)
{
  g_autoptr(GPtrArray) base = measure_side(question, TM_SIDE_BASE, progress, error);
  g_autoptr(GPtrArray) new = base ? measure_side(question, TM_SIDE_NEW, progress, error) : NULL;
  if (!new)
    return NULL;
  Answer answer = {tm_comparison_new(base, new, &question->scope), tm_sheet_new(), tm_sheet_new()};
  tm_comparison_name_sides(answer.comparison);
  tm_comparison_describe_metrics(answer.comparison, answer.metrics);
  tm_comparison_describe_histograms(answer.comparison, answer.details);
  tm_comparison_describe_methods(answer.comparison, answer.details);
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(answer.comparison, i)); i++)
    answer.has_uncollected |= run->left_out > 0;
  return g_memdup2(&answer, sizeof answer);
}

static void draw_overlay(TmPainter *painter, TmRect area, gpointer comparison)
{
  tm_overlay_chart_draw(painter, area, comparison);
}

static GtkWidget *new_overlay(TmComparison *comparison)
{
  if (!tm_overlay_chart_is_possible(comparison))
    return NULL;
  g_autofree char *figures = tm_overlay_chart_describe(comparison);
  return tm_chart_card_new(_("Timelines of all runs"), figures, draw_overlay, comparison);
}

static void show_answer(gpointer page, gpointer result, const GError *error)
{
  TmComparePage *self = page;
  Answer *answer = result;
  gtk_widget_set_visible(self->cancelled, error != NULL);
  adw_bin_set_child(self->overlay, answer ? new_overlay(answer->comparison) : NULL);
  tm_sheet_view_take(self->metrics, answer ? g_steal_pointer(&answer->metrics) : NULL);
  tm_sheet_view_take(self->details, answer ? g_steal_pointer(&answer->details) : NULL);
  tm_scope_bar_set_has_uncollected(self->scope_bar, answer && answer->has_uncollected);
  gtk_widget_set_visible(self->copy, answer != NULL);
  g_clear_pointer(&self->answer, free_answer);
  self->answer = answer;
}

static gboolean gather_sides(gpointer page, TmQuestion *question)
{
  TmComparePage *self = page;
  GPtrArray *base = tm_run_list_copy(self->base_runs);
  GPtrArray *new = tm_run_list_copy(self->new_runs);
  question->details = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_ptr_array_insert(question->details, TM_SIDE_BASE, base);
  g_ptr_array_insert(question->details, TM_SIDE_NEW, new);
  gboolean has_both = base->len > 0 && new->len > 0;
  gboolean loading =
      tm_run_list_is_loading(self->base_runs) || tm_run_list_is_loading(self->new_runs);
  gtk_widget_set_visible(self->hint, !has_both && !loading);
  if (base->len + new->len == 0 && !loading)
    self->by_hand = FALSE;
  return has_both;
}

static const TmQuerySteps COMPARISON = {
    .watched = TM_WATCH_SCOPE | TM_WATCH_FILTERS,
    .on_change = TM_REFRESH_FROM_EMPTY,
    .title = N_("Comparing…"),
    .prepare = gather_sides,
    .work = compare,
    .show = show_answer,
    .free_details = (GDestroyNotify)g_ptr_array_unref,
    .free_result = free_answer,
};

static void start_afresh(TmComparePage *self)
{
  tm_query_refresh(self->query, TM_REFRESH_FROM_EMPTY);
}

static void on_edited(TmComparePage *self)
{
  self->by_hand = TRUE;
}

static void show_files(TmComparePage *self, const char *base_path, const char *new_path)
{
  self->by_hand = self->stale = FALSE;
  tm_run_list_show_file(self->base_runs, base_path);
  tm_run_list_show_file(self->new_runs, new_path);
}

/* Unless asked for something else, the page compares the open run with the one before it. */
static void follow_open_run(TmComparePage *self)
{
  if (self->by_hand || !self->stale || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  const char *path = tm_workspace_get_path(self->workspace);
  g_autoptr(TmKeptRun) previous = tm_history_find_previous(path);
  if (previous)
    show_files(self, previous->path, path);
}

static void on_session_changed(TmComparePage *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  self->stale = session && !session->growing;
  follow_open_run(self);
}

static void swap_sides(TmComparePage *self)
{
  GPtrArray *base = tm_run_list_copy(self->base_runs);
  tm_run_list_replace(self->base_runs, tm_run_list_copy(self->new_runs));
  tm_run_list_replace(self->new_runs, base);
}

static void copy_markdown(TmComparePage *self)
{
  g_autoptr(TmSheet) sheet = tm_sheet_new();
  tm_comparison_describe_metrics(self->answer->comparison, sheet);
  tm_comparison_describe_methods(self->answer->comparison, sheet);
  tm_copy_sheet(GTK_WIDGET(self), sheet, tm_sheet_print_markdown);
  tm_workspace_toast(self->workspace, "%s", _("Copied as Markdown"));
}

GtkWidget *tm_compare_page_new(TmWorkspace *workspace)
{
  TmComparePage *self = g_object_new(TM_TYPE_COMPARE_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  tm_scope_bar_follow(self->scope_bar, workspace, FALSE);
  tm_run_list_set_up(self->base_runs, workspace, _("Base"), _("Add to Base"));
  tm_run_list_set_up(self->new_runs, workspace, _("New"), _("Add to New"));
  g_signal_connect_object(workspace, "compare", G_CALLBACK(show_files), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, self->job, &COMPARISON);
  return GTK_WIDGET(self);
}

static void tm_compare_page_finalize(GObject *object)
{
  TmComparePage *self = TM_COMPARE_PAGE(object);
  g_clear_pointer(&self->answer, free_answer);
  g_object_unref(self->workspace);
  G_OBJECT_CLASS(tm_compare_page_parent_class)->finalize(object);
}

static void tm_compare_page_class_init(TmComparePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_compare_page_finalize;
  g_type_ensure(TM_TYPE_COLUMN);
  g_type_ensure(TM_TYPE_SHEET_VIEW);
  g_type_ensure(TM_TYPE_JOB);
  g_type_ensure(TM_TYPE_RUN_LIST);
  g_type_ensure(TM_TYPE_SCOPE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/compare-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, base_runs);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, new_runs);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, job);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, hint);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, cancelled);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, copy);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, metrics);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, details);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, overlay);
  gtk_widget_class_bind_template_callback(widget_class, copy_markdown);
  gtk_widget_class_bind_template_callback(widget_class, follow_open_run);
  gtk_widget_class_bind_template_callback(widget_class, on_edited);
  gtk_widget_class_bind_template_callback(widget_class, start_afresh);
  gtk_widget_class_bind_template_callback(widget_class, swap_sides);
}

static void tm_compare_page_init(TmComparePage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
