#include "ui/widgets/request-actions.h"

#include "analysis/profile/request-set.h"
#include "settings/collect-only.h"

void tm_choose_requests(TmWorkspace *workspace, TmRequestChoice choice)
{
  TmScope scope = *tm_workspace_get_scope(workspace);
  scope.requests = choice;
  tm_workspace_set_scope(workspace, &scope);
  /* The pages have heard of it by now, and Methods could only refuse it. */
  if (tm_request_choice_is_made(&choice) &&
      !tm_session_check_request_stacks(tm_workspace_get_session(workspace), NULL))
    tm_choose_requests(workspace, (TmRequestChoice){0});
}

void tm_choose_request(TmWorkspace *workspace, const TmSession *session, guint32 row)
{
  const TmSession *latest = tm_workspace_get_session(workspace);
  TmFocus focus = tm_focus_carry(session, tm_focus_on(TM_FOCUS_REQUEST, row), latest);
  TmRequestChoice choice = {0};
  if (focus.kind == TM_FOCUS_REQUEST)
    choice.id = tm_request_slice_at(latest->slices[TM_SLICE_REQUEST], focus.id)->id;
  if (choice.id || tm_workspace_get_focus(workspace).kind == TM_FOCUS_REQUEST)
    tm_workspace_set_focus(workspace, focus);
  tm_choose_requests(workspace, choice);
}

void tm_show_label(TmWorkspace *workspace, const char *name)
{
  guint32 label = tm_string_table_find(&tm_workspace_get_session(workspace)->strings, name);
  tm_choose_request(workspace, NULL, TM_NONE);
  if (label != TM_NONE)
    tm_choose_requests(workspace, (TmRequestChoice){TRUE, label});
  tm_workspace_show_page(workspace, "requests");
}

void tm_zoom_around(TmWorkspace *workspace, double start, double end)
{
  gboolean by_order = tm_workspace_get_session(workspace)->clock == TM_CLOCK_ORDER;
  double margin = MAX((end - start) * 0.1, by_order ? 1 : 1e-6);
  tm_workspace_set_visible(workspace, start - margin, end + margin);
}

void tm_collect_only(TmWorkspace *workspace, const char *name)
{
  const TmSettings *before = tm_settings_store_get(tm_workspace_get_store(workspace));
  g_autoptr(TmSettings) settings = tm_settings_copy(before);
  g_autofree char *text = tm_settings_collect_only(settings, name);
  if (tm_settings_difference(before, settings))
    tm_workspace_change_settings(workspace, settings, text);
  else
    tm_workspace_toast(workspace, "%s", text);
}
