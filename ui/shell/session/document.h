/* Where a window's session comes from and goes to: opening, following a growing file or the
 * window's own recording, and saving. */
#pragma once

#include "ui/widgets/job.h"
#include "ui/widgets/workspace.h"

/* Signals:
 *   "opened" (gboolean is_new_run)  a session that the user asked for is now in the workspace
 *   "changed" ()                    the name, or whether it is saved, may have */
#define TM_TYPE_DOCUMENT (tm_document_get_type())
G_DECLARE_FINAL_TYPE(TmDocument, tm_document, TM, DOCUMENT, GObject)

/* `job` shows the progress, and its window the dialogs. */
TmDocument *tm_document_new(TmWorkspace *workspace, TmJob *job);

/* Each replaces the session once the new one has loaded. An unsaved one is then discarded, so ask
 * first. A `path` of "-" is standard input. */
void tm_document_open(TmDocument *self, const char *path);
void tm_document_open_bytes(TmDocument *self, GBytes *bytes, const char *name);
/* Several files as one session, which cannot be saved. `paths` ends with NULL. */
void tm_document_open_sessions(TmDocument *self, const char *const *paths);
void tm_document_open_dumps(TmDocument *self, const char *const *paths);

/* Moves a finished recording into the history first. */
void tm_document_open_new_run(TmDocument *self, const char *unsaved_path);

/* A run that is still being recorded, or that the history could not take; also while it loads. */
gboolean tm_document_is_unsaved(TmDocument *self);
/* Whether the session is a run in the history. */
gboolean tm_document_is_kept(TmDocument *self);
gboolean tm_document_can_save(TmDocument *self);

typedef void TmContinue(gpointer window);

/* Asks where to. `then` may be NULL, and runs only if the session was saved. */
void tm_document_save(TmDocument *self, TmContinue *then);

/* Runs `then` once the user has saved or given up any unsaved session. */
void tm_document_release(TmDocument *self, TmContinue *then);

/* Stops all work, and discards an unsaved session. */
void tm_document_close(TmDocument *self);
