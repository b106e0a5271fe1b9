#include "ui/pages/requests/sheet-links.h"

#include "analysis/profile/request-set.h"
#include "ui/widgets/request-actions.h"

static void show_time(TmSheetView *view, double start, double end, TmWorkspace *workspace)
{
  tm_zoom_around(workspace, start, end);
  tm_workspace_show_page(workspace, "timeline");
}

void tm_sheet_links_attach(TmSheetView *view, TmWorkspace *workspace, TmRequestChoice *requests)
{
  g_object_set_data(G_OBJECT(view), "tm-requests", requests);
  g_signal_connect(view, "row-chosen", G_CALLBACK(show_time), workspace);
}

void tm_offer_methods(GtkWidget *button, const TmSession *session)
{
  g_autoptr(GError) error = NULL;
  gtk_widget_set_sensitive(button, tm_session_check_request_stacks(session, &error));
  gtk_widget_set_tooltip_text(button, error ? error->message : NULL);
}
