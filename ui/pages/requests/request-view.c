#include "ui/pages/requests/request-view.h"

#include "analysis/latency/describe.h"
#include "ui/pages/requests/sheet-links.h"
#include "ui/widgets/query.h"
#include "ui/widgets/request-actions.h"
#include "ui/widgets/sheets/column.h"

struct _TmRequestView {
  GtkBox parent_instance;
  TmSheetView *sheet;
  GtkWidget *methods_button;
  TmWorkspace *workspace; /* the query keeps it alive */
  TmQuery *query;
  TmRequestChoice subject;
  gboolean is_final; /* the sheet is of a finished request, which more recording cannot change */
};

G_DEFINE_FINAL_TYPE(TmRequestView, tm_request_view, GTK_TYPE_BOX)

static guint32 chosen_row(TmRequestView *self)
{
  return tm_focus_id(tm_workspace_get_focus(self->workspace), TM_FOCUS_REQUEST);
}

static const TmRequestSlice *chosen_request(TmRequestView *self)
{
  guint32 row = chosen_row(self);
  return row == TM_NONE ? NULL : tm_request_at(tm_workspace_get_session(self->workspace), row);
}

static gboolean name_request(gpointer view, TmQuestion *question)
{
  TmRequestView *self = view;
  const TmRequestSlice *request = chosen_request(self);
  if (!request || self->is_final)
    return FALSE;
  self->is_final = !request->slice.unfinished;
  self->subject.id = request->id;
  tm_offer_methods(self->methods_button, question->session);
  question->details = GUINT_TO_POINTER(chosen_row(self));
  return TRUE;
}

static gpointer describe(const TmQuestion *question, TmProgress *progress, GError **error)
{
  TmSheet *sheet = tm_sheet_new();
  tm_request_describe(question->session, GPOINTER_TO_UINT(question->details), sheet);
  return sheet;
}

static void show_sheet(gpointer view, gpointer sheet, const GError *error)
{
  TmRequestView *self = view;
  self->is_final = self->is_final && sheet;
  tm_sheet_view_take(self->sheet, sheet);
}

static const TmQuerySteps DESCRIPTION = {
    .watched = TM_WATCH_SESSION,
    .prepare = name_request,
    .work = describe,
    .show = show_sheet,
    .free_result = (GDestroyNotify)tm_sheet_free,
};

static void on_focus_changed(TmRequestView *self)
{
  tm_query_refresh(self->query, TM_REFRESH_FROM_EMPTY);
}

void tm_request_view_follow(TmRequestView *self, TmWorkspace *workspace)
{
  self->workspace = workspace;
  tm_sheet_links_attach(self->sheet, workspace, &self->subject);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, NULL, &DESCRIPTION);
  g_signal_connect_object(workspace, "focus-changed", G_CALLBACK(on_focus_changed), self,
                          G_CONNECT_SWAPPED);
}

void tm_request_view_show_on_timeline(TmRequestView *self)
{
  const TmRequestSlice *request = chosen_request(self);
  if (!request)
    return;
  tm_zoom_around(self->workspace, request->slice.start, request->slice.end);
  tm_workspace_show_page(self->workspace, "timeline");
}

static void show_methods(TmRequestView *self)
{
  tm_choose_request(self->workspace, tm_workspace_get_session(self->workspace), chosen_row(self));
  tm_workspace_show_page(self->workspace, "methods");
}

static void choose_none(TmRequestView *self)
{
  tm_choose_request(self->workspace, NULL, TM_NONE);
}

static void tm_request_view_class_init(TmRequestViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_COLUMN);
  g_type_ensure(TM_TYPE_SHEET_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/request-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRequestView, sheet);
  gtk_widget_class_bind_template_child(widget_class, TmRequestView, methods_button);
  gtk_widget_class_bind_template_callback(widget_class, tm_request_view_show_on_timeline);
  gtk_widget_class_bind_template_callback(widget_class, show_methods);
  gtk_widget_class_bind_template_callback(widget_class, choose_none);
}

static void tm_request_view_init(TmRequestView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
