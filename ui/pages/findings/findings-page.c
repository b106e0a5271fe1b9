#include "ui/pages/findings/findings-page.h"

#include "ui/pages/findings/finding-card.h"
#include "ui/pages/findings/tune-view.h"
#include "ui/widgets/query.h"
#include "ui/widgets/request-actions.h"
#include "ui/widgets/sheets/column.h"
#include "ui/widgets/sheets/scope-bar.h"
#include "ui/widgets/sheets/sheet-view.h"

#include <glib/gi18n.h>

struct _TmFindingsPage {
  GtkBox parent_instance;
  GtkStack *views;
  GtkBox *cards;
  GtkWidget *cancelled;
  TmSheetView *statistics, *slow_calls, *triggers;
  TmTuneView *tune;
  TmScopeBar *scope_bar;
  TmJob *job;

  TmWorkspace *workspace;
  TmQuery *query;
  TmAnalysis *analysis;
};

G_DEFINE_FINAL_TYPE(TmFindingsPage, tm_findings_page, GTK_TYPE_BOX)

static gpointer analyse(const TmQuestion *question, TmProgress *progress, GError **error)
{
  return tm_analysis_new(question->session, &question->scope, question->filters, progress, error);
}

static TmSheetView *view_of(TmFindingsPage *self, TmEvidence evidence)
{
  return (TmSheetView *[]){self->statistics, self->slow_calls, self->triggers}[evidence];
}

/* -1 for the findings themselves and for tuning. */
static int visible_evidence(TmFindingsPage *self)
{
  const char *name = gtk_stack_get_visible_child_name(self->views);
  return name ? tm_find_id(TM_EVIDENCE_IDS, name) : -1;
}

/* Evidence is laid out only once it is looked at. */
static void fill_visible_view(TmFindingsPage *self)
{
  int evidence = self->analysis ? visible_evidence(self) : -1;
  if (evidence < 0 || tm_sheet_view_get(view_of(self, evidence)))
    return;
  TmSheet *sheet = tm_sheet_new();
  tm_analysis_describe_evidence(self->analysis, evidence, sheet);
  tm_sheet_view_take(view_of(self, evidence), sheet);
}

static void fill_cards(TmFindingsPage *self)
{
  const TmAnalysis *analysis = self->analysis;
  const TmVerdict *verdict = tm_analysis_verdict(analysis);
  gtk_box_append(self->cards, tm_finding_card_new_for_verdict(verdict, TRUE));
  for (guint i = 0; i < analysis->call_verdicts->len; i++) {
    const TmVerdict *other = &g_array_index(analysis->call_verdicts, TmVerdict, i);
    if (other != verdict)
      gtk_box_append(self->cards, tm_finding_card_new_for_verdict(other, FALSE));
  }
  for (guint i = 0; i < analysis->findings->len; i++)
    gtk_box_append(self->cards,
                   tm_finding_card_new(&g_array_index(analysis->findings, TmFinding, i)));
  if (analysis->findings->len == 0)
    gtk_box_append(self->cards, tm_finding_card_new_for_no_findings(analysis));
  g_autofree char *advice = tm_analysis_explain_advice(analysis);
  if (advice)
    gtk_box_append(self->cards, tm_paragraph_new(advice, NULL));
  for (guint i = 0; i < analysis->notes->len; i++)
    gtk_box_append(self->cards, tm_paragraph_new(analysis->notes->pdata[i], "dim-label"));
}

static void show_analysis(gpointer page, gpointer result, const GError *error)
{
  TmFindingsPage *self = page;
  TmAnalysis *analysis = result;
  g_clear_pointer(&self->analysis, tm_analysis_free);
  self->analysis = analysis;
  tm_box_clear(self->cards);
  for (TmEvidence evidence = 0; evidence < TM_N_EVIDENCE; evidence++)
    tm_sheet_view_take(view_of(self, evidence), NULL);
  tm_scope_bar_set_has_uncollected(self->scope_bar, analysis && analysis->statistics->left_out > 0);
  if (analysis)
    fill_cards(self);
  fill_visible_view(self);
  gtk_widget_set_visible(self->cancelled, error != NULL);
}

static const TmQuerySteps ANALYSIS = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE | TM_WATCH_FILTERS,
    .on_change = TM_REFRESH_FROM_EMPTY,
    .title = N_("Analysing…"),
    .work = analyse,
    .show = show_analysis,
    .free_result = (GDestroyNotify)tm_analysis_free,
};

static void start_afresh(TmFindingsPage *self)
{
  tm_query_refresh(self->query, TM_REFRESH_FROM_EMPTY);
}

static void show_on_timeline(TmFindingsPage *self, double start, double end)
{
  tm_zoom_around(self->workspace, start, end);
  tm_workspace_show_page(self->workspace, "timeline");
}

/* The request that starts then, and ends nearest to `end`. */
static guint32 find_call(const TmSession *session, double start, double end)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  guint32 found = TM_NONE;
  double least_error = INFINITY;
  for (guint row = tm_count_until(requests, start);
       row-- > 0 && tm_slice_at(requests, row)->start == start;) {
    const TmRequestSlice *request = tm_request_slice_at(requests, row);
    if (fabs(request->slice.end - end) < least_error) {
      least_error = fabs(request->slice.end - end);
      found = row;
    }
  }
  return found;
}

static void show_call(TmFindingsPage *self, double start, double end)
{
  tm_zoom_around(self->workspace, start, end);
  tm_choose_request(self->workspace, self->analysis->session,
                    find_call(self->analysis->session, start, end));
  tm_workspace_show_page(self->workspace, "requests");
}

static void activate_timeline(GtkWidget *widget, const char *name, GVariant *range)
{
  double start, end;
  g_variant_get(range, "(dd)", &start, &end);
  if (TM_FINDINGS_PAGE(widget)->analysis)
    show_on_timeline(TM_FINDINGS_PAGE(widget), start, end);
}

static void activate_requests(GtkWidget *widget, const char *name, GVariant *label)
{
  tm_show_label(TM_FINDINGS_PAGE(widget)->workspace, g_variant_get_string(label, NULL));
}

static void activate_view(GtkWidget *widget, const char *name, GVariant *view)
{
  GtkStack *views = TM_FINDINGS_PAGE(widget)->views;
  GtkWidget *child = gtk_stack_get_child_by_name(views, g_variant_get_string(view, NULL));
  if (!child)
    return;
  gtk_stack_set_visible_child(views, child);
  gtk_widget_child_focus(child, GTK_DIR_TAB_FORWARD);
}

static void copy_view(TmFindingsPage *self)
{
  g_autoptr(TmSheet) findings = tm_sheet_new();
  if (self->analysis)
    tm_analysis_describe_findings(self->analysis, findings);
  int evidence = visible_evidence(self);
  gboolean is_tuning = g_strcmp0(gtk_stack_get_visible_child_name(self->views), "tune") == 0;
  const TmSheet *sheet = is_tuning       ? tm_tune_view_get_result(self->tune)
                         : evidence >= 0 ? tm_sheet_view_get(view_of(self, evidence))
                                         : findings;
  gboolean has_text = sheet && sheet->blocks->len > 0;
  if (has_text)
    tm_copy_sheet(GTK_WIDGET(self), sheet, tm_sheet_print_text);
  tm_workspace_toast(self->workspace, "%s",
                     has_text ? _("Copied as text") : _("There is nothing to copy yet"));
}

GtkWidget *tm_findings_page_new(TmWorkspace *workspace)
{
  TmFindingsPage *self = g_object_new(TM_TYPE_FINDINGS_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  tm_scope_bar_follow(self->scope_bar, workspace, TRUE);
  tm_tune_view_follow(self->tune, workspace);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, self->job, &ANALYSIS);
  return GTK_WIDGET(self);
}

static void tm_findings_page_dispose(GObject *object)
{
  g_clear_pointer(&TM_FINDINGS_PAGE(object)->analysis, tm_analysis_free);
  G_OBJECT_CLASS(tm_findings_page_parent_class)->dispose(object);
}

static void tm_findings_page_finalize(GObject *object)
{
  g_object_unref(TM_FINDINGS_PAGE(object)->workspace);
  G_OBJECT_CLASS(tm_findings_page_parent_class)->finalize(object);
}

static void tm_findings_page_class_init(TmFindingsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_findings_page_dispose;
  G_OBJECT_CLASS(class)->finalize = tm_findings_page_finalize;
  g_type_ensure(TM_TYPE_COLUMN);
  g_type_ensure(TM_TYPE_SHEET_VIEW);
  g_type_ensure(TM_TYPE_JOB);
  g_type_ensure(TM_TYPE_SCOPE_BAR);
  g_type_ensure(TM_TYPE_TUNE_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/findings-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, views);
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, cards);
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, cancelled);
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, statistics);
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, slow_calls);
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, triggers);
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, tune);
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, TmFindingsPage, job);
  gtk_widget_class_bind_template_callback(widget_class, copy_view);
  gtk_widget_class_bind_template_callback(widget_class, fill_visible_view);
  gtk_widget_class_bind_template_callback(widget_class, show_call);
  gtk_widget_class_bind_template_callback(widget_class, start_afresh);
  gtk_widget_class_install_action(widget_class, "findings.view", "s", activate_view);
  gtk_widget_class_install_action(widget_class, "findings.requests", "s", activate_requests);
  gtk_widget_class_install_action(widget_class, "findings.timeline", "(dd)", activate_timeline);
}

static void tm_findings_page_init(TmFindingsPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tm_sheet_view_set_link_tip(self->slow_calls, _("Show This Request"));
}
