/* What the pages of one window share. Main thread only. */
#pragma once

#include "analysis/focus.h"
#include "analysis/profile/stack-shape.h"
#include "chart/timeline/timeline-image.h"
#include "core/scope.h"
#include "settings/settings-store.h"
#include "ui/widgets/runner.h"

#include <adwaita.h>

/* Signals for pages: "scope-changed", "visible-changed", "focus-changed", and "session-changed"
 * (gboolean reloaded), which comes instead of those three. `reloaded` is TRUE for more of the same
 * recording: ranges and focus are kept, but rows and indexes may have moved.
 *
 * Signals for the window: "show-page" (const char *name), "toast" (AdwToast *toast), and
 * "history-changed" () when a run was kept, renamed or removed; pages may watch that too.
 *
 * "compare" (const char *base_path, const char *new_path) asks for two session files to be
 * compared. */
#define TM_TYPE_WORKSPACE (tm_workspace_get_type())
G_DECLARE_FINAL_TYPE(TmWorkspace, tm_workspace, TM, WORKSPACE, GObject)

TmWorkspace *tm_workspace_new(TmSettingsStore *store);

/* NULL in an empty window. Take a reference to keep it past the next "session-changed". */
TmSession *tm_workspace_get_session(TmWorkspace *self);
/* NULL for pasted text, standard input and the example. */
const char *tm_workspace_get_path(TmWorkspace *self);
/* What to call the session in titles and legends. */
const char *tm_workspace_get_name(TmWorkspace *self);
void tm_workspace_set_session(TmWorkspace *self, TmSession *session, gboolean reloaded);
void tm_workspace_set_source(TmWorkspace *self, const char *path, const char *name);

/* The selected range, with the process, thread and all-collections choices. */
const TmScope *tm_workspace_get_scope(TmWorkspace *self);
void tm_workspace_set_scope(TmWorkspace *self, const TmScope *scope);
/* Changes only the range; -INFINITY and INFINITY clear it. */
void tm_workspace_select_range(TmWorkspace *self, double from, double to);

/* The range on the timeline's axis. Until it is zoomed it is the whole session, and grows with it;
 * -INFINITY and INFINITY go back to that. */
TmInterval tm_workspace_get_visible(TmWorkspace *self);
gboolean tm_workspace_is_zoomed(TmWorkspace *self);
void tm_workspace_set_visible(TmWorkspace *self, double from, double to);

/* Always something in the session, or no focus. */
TmFocus tm_workspace_get_focus(TmWorkspace *self);
void tm_workspace_set_focus(TmWorkspace *self, TmFocus focus);

/* What the Methods page shows, for an export to give the same. Only that page sets it. */
const TmMethodView *tm_workspace_get_method_view(TmWorkspace *self);
void tm_workspace_set_method_view(TmWorkspace *self, const TmMethodView *view);

/* Likewise for the Timeline page. */
const TmTimelineImage *tm_workspace_get_timeline_looks(TmWorkspace *self);
void tm_workspace_set_timeline_looks(TmWorkspace *self, const TmTimelineImage *looks);

/* Shared by all windows. */
TmSettingsStore *tm_workspace_get_store(TmWorkspace *self);

TmRunner *tm_workspace_get_runner(TmWorkspace *self);

/* By its id in the table of pages. */
void tm_workspace_show_page(TmWorkspace *self, const char *name);

/* Shows the Compare page with these two session files. */
void tm_workspace_compare(TmWorkspace *self, const char *base_path, const char *new_path);

void tm_workspace_notify_history(TmWorkspace *self);

/* For a toast that needs a button or another timeout. The text is plain, and is never cut. */
AdwToast *tm_toast_new(const char *text);
void tm_workspace_show_toast(TmWorkspace *self, AdwToast *toast);

/* The text is plain, not markup. */
void tm_workspace_toast(TmWorkspace *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Offers `undo` on the toast and as Ctrl+Z. */
typedef void TmUndo(TmWorkspace *self, gpointer data);
void tm_workspace_toast_undo(TmWorkspace *self, const char *text, TmUndo *undo, gpointer data,
                             GDestroyNotify free_data);

/* Stores the settings, with such a toast unless only a row without a name is affected. */
void tm_workspace_change_settings(TmWorkspace *self, const TmSettings *settings, const char *text);

/* Undoes the latest change that offered it. FALSE if there is none. */
gboolean tm_workspace_undo(TmWorkspace *self);
