#include "ui/pages/compare/compare-page.h"

#include "chart/analysis/overlay-chart.h"
#include "launch/history/history.h"
#include "ui/pages/compare/answer.h"
#include "ui/pages/compare/diff-card.h"
#include "ui/pages/compare/narrowing.h"
#include "ui/pages/compare/run-list.h"
#include "ui/widgets/query.h"
#include "ui/widgets/sheets/chart-card.h"
#include "ui/widgets/sheets/column.h"
#include "ui/widgets/sheets/scope-bar.h"
#include "ui/widgets/sheets/sheet-view.h"

#include <glib/gi18n.h>

struct _TmComparePage {
  GtkBox parent_instance;
  TmRunList *base_runs, *new_runs;
  TmScopeBar *scope_bar;
  TmJob *job;
  GtkWidget *hint, *cancelled, *copy;
  TmSheetView *metrics, *details;
  TmNarrowing *narrowing;
  TmDiffCard *diff;
  AdwBin *overlay;

  TmWorkspace *workspace;
  TmQuery *query;
  TmCompareAnswer *answer;
  gboolean by_hand; /* the user made the lists, so another run leaves them alone */
  gboolean stale;   /* another session has opened since the lists were filled */
};

G_DEFINE_FINAL_TYPE(TmComparePage, tm_compare_page, GTK_TYPE_BOX)

static void draw_overlay(TmPainter *painter, TmRect area, gpointer comparison)
{
  tm_overlay_chart_draw(painter, area, comparison);
}

static GtkWidget *new_overlay(TmComparison *comparison)
{
  if (comparison->label || !tm_overlay_chart_is_possible(comparison))
    return NULL;
  g_autofree char *figures = tm_overlay_chart_describe(comparison);
  return tm_chart_card_new(_("Timelines of all runs"), figures, draw_overlay, comparison);
}

static void show_answer(gpointer page, gpointer result, const GError *error)
{
  TmComparePage *self = page;
  TmCompareAnswer *answer = result;
  gtk_widget_set_visible(self->cancelled, error != NULL);
  adw_bin_set_child(self->overlay, answer ? new_overlay(answer->comparison) : NULL);
  tm_sheet_view_take(self->metrics, answer ? g_steal_pointer(&answer->metrics) : NULL);
  tm_sheet_view_take(self->details, answer ? g_steal_pointer(&answer->details) : NULL);
  tm_diff_card_show(self->diff, answer ? answer->diff : NULL);
  if (answer)
    tm_narrowing_show(self->narrowing, &answer->choices);
  tm_scope_bar_set_has_uncollected(self->scope_bar, answer && answer->has_uncollected);
  gtk_widget_set_visible(self->copy, answer != NULL);
  g_clear_pointer(&self->answer, tm_compare_answer_free);
  self->answer = answer;
}

static gboolean gather_sides(gpointer page, TmQuestion *question)
{
  TmComparePage *self = page;
  GPtrArray *base = tm_run_list_copy(self->base_runs);
  GPtrArray *new = tm_run_list_copy(self->new_runs);
  TmCompareDetails details = {{base, new},
                              g_strdup(tm_narrowing_get_label(self->narrowing)),
                              tm_narrowing_get_state(self->narrowing)};
  question->details = g_memdup2(&details, sizeof details);
  gboolean has_both = base->len > 0 && new->len > 0;
  if (!has_both)
    gtk_widget_set_visible(GTK_WIDGET(self->narrowing), FALSE);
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
    .work = tm_compare_answer_new,
    .show = show_answer,
    .free_details = tm_compare_details_free,
    .free_result = tm_compare_answer_free,
};

static void start_afresh(TmComparePage *self)
{
  tm_query_refresh(self->query, TM_REFRESH_FROM_EMPTY);
}

/* The old answer stays meanwhile, so that the page keeps its place. */
static void narrow(TmComparePage *self)
{
  tm_query_refresh(self->query, TM_REFRESH_AT_ONCE);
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
  g_clear_pointer(&self->answer, tm_compare_answer_free);
  g_object_unref(self->workspace);
  G_OBJECT_CLASS(tm_compare_page_parent_class)->finalize(object);
}

static void tm_compare_page_class_init(TmComparePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_compare_page_finalize;
  g_type_ensure(TM_TYPE_COLUMN);
  g_type_ensure(TM_TYPE_SHEET_VIEW);
  g_type_ensure(TM_TYPE_DIFF_CARD);
  g_type_ensure(TM_TYPE_NARROWING);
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
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, narrowing);
  gtk_widget_class_bind_template_child(widget_class, TmComparePage, diff);
  gtk_widget_class_bind_template_callback(widget_class, narrow);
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
