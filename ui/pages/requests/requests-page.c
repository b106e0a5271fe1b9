#include "ui/pages/requests/requests-page.h"

#include "analysis/latency/describe.h"
#include "ui/pages/requests/label-table.h"
#include "ui/pages/requests/label-view.h"
#include "ui/widgets/query.h"
#include "ui/widgets/request-actions.h"
#include "ui/widgets/sheets/scope-bar.h"

#include <glib/gi18n.h>

#define TM_TYPE_REQUESTS_PAGE (tm_requests_page_get_type())
G_DECLARE_FINAL_TYPE(TmRequestsPage, tm_requests_page, TM, REQUESTS_PAGE, GtkBox)

struct _TmRequestsPage {
  GtkBox parent_instance;
  TmScopeBar *scope_bar;
  TmJob *job;
  GtkWidget *results, *cancelled, *record_button;
  AdwStatusPage *none;
  GtkLabel *verdict, *sum;
  TmLabelTable *labels;
  TmLabelView *label_view;

  TmWorkspace *workspace;
  TmQuery *query;
  TmRequestsAnswer *answer;
  TmLabelKey label;
  TmRequestChoice followed; /* the scope's, as last seen */
};

G_DEFINE_FINAL_TYPE(TmRequestsPage, tm_requests_page, GTK_TYPE_BOX)

typedef struct {
  TmLabelKey label;
  TmRequestsAnswer *earlier; /* NULL unless it can be built on */
} Wish;

static void free_wish(gpointer data)
{
  Wish *wish = data;
  g_free(wish->label.name);
  g_clear_pointer(&wish->earlier, tm_requests_answer_unref);
  g_free(wish);
}

static gboolean make_wish(gpointer page, TmQuestion *question)
{
  const TmRequestsPage *self = page;
  TmRequestsAnswer *answer = self->answer;
  gboolean is_covered = tm_requests_answer_covers(answer, question->session, &question->scope);
  if (is_covered && (!answer->contrast ||
                     answer->contrast->group == tm_label_key_find(&self->label, answer->groups)))
    return FALSE;
  Wish *wish = question->details = g_new0(Wish, 1);
  tm_label_key_set(&wish->label, self->label.name, self->label.kind);
  wish->earlier = is_covered ? tm_requests_answer_ref(answer) : NULL;
  if (answer && question->session->growing) /* the bar would cover the verdict at each refresh */
    question->title = NULL;
  return TRUE;
}

static gpointer work(const TmQuestion *question, TmProgress *progress, GError **error)
{
  const Wish *wish = question->details;
  return tm_requests_answer_new(question->session, &question->scope, &wish->label, wish->earlier,
                                progress, error);
}

static void set_words(GtkLabel *label, const char *text)
{
  gtk_label_set_text(label, text ? text : "");
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), text);
}

static void show_verdict(TmRequestsPage *self, const TmRequestsAnswer *answer)
{
  g_autofree char *sum = answer ? tm_request_groups_sum_up(answer->groups) : NULL;
  set_words(self->verdict, answer ? answer->verdict : NULL);
  set_words(self->sum, sum);
  if (answer)
    gtk_widget_set_visible(GTK_WIDGET(self->sum), sum != NULL);
}

static void explain_none(TmRequestsPage *self)
{
  const TmRequestGroups *groups = self->answer->groups;
  g_autofree char *reason = tm_request_groups_explain_none(groups);
  g_autofree char *markup = g_markup_escape_text(reason, -1);
  adw_status_page_set_description(self->none, markup);
  gtk_widget_set_visible(self->record_button, groups->session->slices[TM_SLICE_REQUEST]->len == 0 &&
                                                  !groups->session->growing);
}

static void list_labels(TmRequestsPage *self)
{
  const TmRequestGroups *groups = self->answer ? self->answer->groups : NULL;
  const TmRequestGroup *group = groups ? tm_label_key_find(&self->label, groups) : NULL;
  if (group && !self->label.name) /* so that the choice stays while a recording grows */
    tm_label_key_set(&self->label, group->name, group->kind);
  tm_label_table_show(self->labels, groups, group);
}

static void show_answer(gpointer page, gpointer result, const GError *error)
{
  TmRequestsPage *self = page;
  g_autoptr(TmRequestsAnswer) old = self->answer;
  const TmRequestsAnswer *answer = self->answer = result;
  gboolean has_groups = answer && answer->contrast;
  list_labels(self);
  tm_label_view_show(self->label_view, answer);
  show_verdict(self, has_groups ? answer : NULL);
  if (answer && !has_groups)
    explain_none(self);
  tm_scope_bar_set_has_uncollected(self->scope_bar, answer && answer->groups->n_uncollected > 0);
  gtk_widget_set_visible(self->results, has_groups || (!answer && !error));
  gtk_widget_set_visible(GTK_WIDGET(self->none), answer && !has_groups);
  gtk_widget_set_visible(self->cancelled, error != NULL);
}

static const TmQuerySteps ANSWER = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE,
    .on_change = TM_REFRESH_AFTERWARDS,
    .title = N_("Analysing…"),
    .prepare = make_wish,
    .work = work,
    .show = show_answer,
    .free_details = free_wish,
    .free_result = (GDestroyNotify)tm_requests_answer_unref,
};

static void start_afresh(TmRequestsPage *self)
{
  tm_query_refresh(self->query, TM_REFRESH_FROM_EMPTY);
}

static gboolean is_chosen(TmRequestsPage *self, const char *name, TmRequestKind kind)
{
  return g_strcmp0(name, self->label.name) == 0 &&
         (kind == self->label.kind || kind == TM_N_REQUEST_KINDS);
}

static void on_label_chosen(TmRequestsPage *self, const TmRequestGroup *group)
{
  if (is_chosen(self, group->name, group->kind))
    return;
  tm_label_key_set(&self->label, group->name, group->kind);
  tm_choose_request(self->workspace, NULL, TM_NONE);
  tm_query_refresh(self->query, TM_REFRESH_AFTERWARDS);
}

static void on_label_activated(TmRequestsPage *self)
{
  tm_label_view_focus(self->label_view);
}

/* For a choice that was made on another page. */
static void follow_label(TmRequestsPage *self, guint32 label, TmRequestKind kind)
{
  const char *name =
      tm_string_table_text(&tm_workspace_get_session(self->workspace)->strings, label);
  if (is_chosen(self, name, kind))
    return;
  tm_label_key_set(&self->label, name, kind);
  tm_label_table_end_search(self->labels);
  tm_query_refresh(self->query, TM_REFRESH_AFTERWARDS);
}

static void on_focus_changed(TmRequestsPage *self)
{
  guint32 row = tm_focus_id(tm_workspace_get_focus(self->workspace), TM_FOCUS_REQUEST);
  if (row == TM_NONE)
    return;
  const TmRequestSlice *request = tm_request_at(tm_workspace_get_session(self->workspace), row);
  follow_label(self, request->slice.label, request->kind);
}

static void on_scope_changed(TmRequestsPage *self)
{
  TmRequestChoice before = self->followed;
  self->followed = tm_workspace_get_scope(self->workspace)->requests;
  if (self->followed.has_label && !tm_request_choice_equal(&before, &self->followed))
    follow_label(self, self->followed.label, TM_N_REQUEST_KINDS);
}

static void on_session_changed(TmRequestsPage *self, gboolean reloaded)
{
  if (reloaded)
    return;
  self->followed = (TmRequestChoice){0};
  tm_label_key_set(&self->label, NULL, TM_N_REQUEST_KINDS);
  tm_label_table_end_search(self->labels);
}

static void take_focus(GtkWidget *widget, const char *name, GVariant *parameter)
{
  tm_label_table_focus(TM_REQUESTS_PAGE(widget)->labels);
}

GtkWidget *tm_requests_page_new(TmWorkspace *workspace)
{
  TmRequestsPage *self = g_object_new(TM_TYPE_REQUESTS_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  tm_scope_bar_follow(self->scope_bar, workspace, TRUE);
  tm_scope_bar_speak_of_requests(self->scope_bar);
  tm_label_view_follow(self->label_view, workspace);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(on_scope_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "focus-changed", G_CALLBACK(on_focus_changed), self,
                          G_CONNECT_SWAPPED);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, self->job, &ANSWER);
  return GTK_WIDGET(self);
}

static void tm_requests_page_finalize(GObject *object)
{
  TmRequestsPage *self = TM_REQUESTS_PAGE(object);
  g_clear_pointer(&self->answer, tm_requests_answer_unref);
  g_free(self->label.name);
  g_object_unref(self->workspace);
  G_OBJECT_CLASS(tm_requests_page_parent_class)->finalize(object);
}

static void tm_requests_page_class_init(TmRequestsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_requests_page_finalize;
  g_type_ensure(TM_TYPE_JOB);
  g_type_ensure(TM_TYPE_LABEL_TABLE);
  g_type_ensure(TM_TYPE_LABEL_VIEW);
  g_type_ensure(TM_TYPE_SCOPE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/requests-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, job);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, results);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, cancelled);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, record_button);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, none);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, verdict);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, sum);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, labels);
  gtk_widget_class_bind_template_child(widget_class, TmRequestsPage, label_view);
  gtk_widget_class_bind_template_callback(widget_class, start_afresh);
  gtk_widget_class_bind_template_callback(widget_class, on_label_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_label_activated);
  gtk_widget_class_install_action(widget_class, "page.take-focus", NULL, take_focus);
}

static void tm_requests_page_init(TmRequestsPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
