/* Tells the user's own code from that of gems, the standard library and Ruby itself. */
#pragma once

#include "core/session.h"

typedef struct TmLibraryFrames TmLibraryFrames;

/* Borrows the session. For one thread at a time. */
TmLibraryFrames *tm_library_frames_new(const TmSession *session);
void tm_library_frames_free(TmLibraryFrames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmLibraryFrames, tm_library_frames_free)

/* "(top)", "(garbage collection)" and the frames of waits are no library's, nor is anything in a
 * session without files. */
gboolean tm_library_frames_has(TmLibraryFrames *frames, guint32 method);
