#include "ui/pages/requests/sheet-links.h"

#include "analysis/profile/request-set.h"
#include "ui/widgets/request-actions.h"
#include "ui/widgets/source-window.h"

static void show_time(TmSheetView *view, double start, double end, TmWorkspace *workspace)
{
  tm_zoom_around(workspace, start, end);
  tm_workspace_show_page(workspace, "timeline");
}

static void show_line(TmSheetView *view, guint location, TmWorkspace *workspace)
{
  TmSession *session = tm_workspace_get_session(workspace);
  if (location >= session->locations->len)
    return;
  const TmLocation *place = tm_session_location(session, location);
  TmScope scope = *tm_workspace_get_scope(workspace);
  const TmRequestChoice *requests = g_object_get_data(G_OBJECT(view), "tm-requests");
  scope.thread = TM_NONE;
  scope.requests =
      tm_session_check_request_stacks(session, NULL) ? *requests : (TmRequestChoice){0};
  TmSourceTarget target = {session, place->method, place->line, &scope};
  tm_source_window_present(GTK_WIDGET(view), workspace, &target);
}

void tm_sheet_links_attach(TmSheetView *view, TmWorkspace *workspace, TmRequestChoice *requests)
{
  g_object_set_data(G_OBJECT(view), "tm-requests", requests);
  g_signal_connect(view, "row-chosen", G_CALLBACK(show_time), workspace);
  g_signal_connect(view, "line-chosen", G_CALLBACK(show_line), workspace);
}

void tm_offer_methods(GtkWidget *button, const TmSession *session)
{
  g_autoptr(GError) error = NULL;
  gtk_widget_set_sensitive(button, tm_session_check_request_stacks(session, &error));
  gtk_widget_set_tooltip_text(button, error ? error->message : NULL);
}
