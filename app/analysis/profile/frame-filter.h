/* Decides which methods the filters hide. */
#pragma once

#include "core/session.h"

typedef struct TmFrameFilter TmFrameFilter;

/* Borrows both. Returns NULL if `settings` is NULL or can hide nothing. */
TmFrameFilter *tm_frame_filter_new(const TmSession *session, const TmSettings *settings);
void tm_frame_filter_free(TmFrameFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmFrameFilter, tm_frame_filter_free)

/* "(top)", "(garbage collection)" and the frames of waits are never hidden. `filter` may be NULL.
 */
gboolean tm_frame_filter_hides(TmFrameFilter *filter, guint32 method);

/* Whether any method has a file. Without, libraries cannot be told from the user's code. */
gboolean tm_session_knows_files(const TmSession *session);
