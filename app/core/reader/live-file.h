/* A session file that is still being recorded, as a series of snapshots. A snapshot never changes
 * while anyone holds it. One that has been let go is brought up to date and published again, so a
 * refresh costs only what is new, provided that outdated snapshots are not kept. */
#pragma once

#include "core/progress.h"
#include "core/session.h"

typedef struct TmLiveFile TmLiveFile;

/* NULL if it cannot be opened. */
TmLiveFile *tm_live_file_open(const char *path);
TmLiveFile *tm_live_file_ref(TmLiveFile *file);
void tm_live_file_unref(TmLiveFile *file);

/* Whether a snapshot would differ from the last. Not during tm_live_file_read(). */
gboolean tm_live_file_has_news(const TmLiveFile *file);
gboolean tm_live_file_is_growing(const TmLiveFile *file);

/* Blocks; one call at a time. The last snapshot is not `growing`. */
TmSession *tm_live_file_read(TmLiveFile *file, TmProgress *progress, GError **error);
