/* What several pages do with a request or a label. */
#pragma once

#include "ui/widgets/workspace.h"

/* Focuses that row of `session`, which may be an earlier snapshot, and scopes Methods to it.
 * TM_NONE undoes both. */
void tm_choose_request(TmWorkspace *workspace, const TmSession *session, guint32 row);

/* Scopes Methods to them, if the session allows. The Requests page follows a choice of a label. */
void tm_choose_requests(TmWorkspace *workspace, TmRequestChoice choice);

/* Goes to that label on the Requests page. */
void tm_show_label(TmWorkspace *workspace, const char *name);

/* Zooms the timeline to a stretch, with some room around it. */
void tm_zoom_around(TmWorkspace *workspace, double start, double end);

/* Makes the next session collect only what that collector names, says so, and offers Undo. */
void tm_collect_only(TmWorkspace *workspace, const char *name);
