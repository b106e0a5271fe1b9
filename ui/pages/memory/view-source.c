#include "ui/pages/memory/view-source.h"

#include "ui/widgets/source-window.h"

void tm_view_location(GtkWidget *widget, TmWorkspace *workspace, TmSession *session,
                      guint32 location)
{
  const TmLocation *place = tm_session_location(session, location);
  TmScope scope = *tm_workspace_get_scope(workspace);
  scope.thread = TM_NONE;
  scope.requests = (TmRequestChoice){0};
  tm_source_window_present(widget, workspace,
                           &(TmSourceTarget){session, place->method, place->line, &scope});
}

void tm_view_file_line(GtkWidget *widget, TmWorkspace *workspace, const char *file, guint32 line)
{
  TmSession *session = tm_workspace_get_session(workspace);
  for (guint32 i = 0; i < session->locations->len; i++) {
    const TmLocation *place = tm_session_location(session, i);
    if (place->line == line &&
        g_strcmp0(tm_session_method(session, place->method)->file, file) == 0) {
      tm_view_location(widget, workspace, session, i);
      return;
    }
  }
  g_autoptr(TmSession) made = tm_session_new();
  g_autofree char *name = g_path_get_basename(file);
  made->working_folder = g_strdup(session->working_folder);
  guint32 method = tm_session_add_method(made, name, file, line);
  tm_session_finish(made);
  tm_source_window_present(widget, workspace,
                           &(TmSourceTarget){made, method, line, &TM_SCOPE_WHOLE});
}
