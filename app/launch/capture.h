/* The making of one session: its folder, its door and its file. Any thread may call these, but
 * only one at a time. */
#pragma once

#include "format/frame.h"
#include "launch/flight/excerpt.h"
#include "launch/folder.h"
#include "launch/live/events.h"

typedef struct TmCapture TmCapture;

/* Passes a translated sentence to the user, from any thread. */
typedef void TmTell(gpointer data, const char *text);

/* The session goes to `launch->output`, or is unsaved. An error of TM_ERROR_UNAVAILABLE means that
 * there is no room or no place for it, rather than that its name is wrong. */
TmCapture *tm_capture_begin(const TmLaunch *launch, TmTell *tell, gpointer data, GError **error);

/* These three never change, so they may be called at any time. */
TmFolder *tm_capture_get_folder(const TmCapture *capture);
const char *tm_capture_get_pass(const TmCapture *capture); /* NULL if it has no door */
const char *tm_capture_get_path(const TmCapture *capture);

/* To listen to, from before the first drain until the finish. */
TmEvents *tm_capture_get_events(TmCapture *capture);

/* Takes what the processes have written. To be called ten times a second. */
void tm_capture_drain(TmCapture *capture);

/* The process images that have written anything, as of the last drain. */
guint64 tm_capture_count_joined(const TmCapture *capture);

/* Why no process has joined, or NULL if one has. */
GError *tm_capture_explain_emptiness(const TmCapture *capture);

/* A whole session of all that is held so far. Recording goes on. */
TmExcerpt *tm_capture_excerpt(TmCapture *capture);

/* Stops the recorders and ends the file. Any thread may set `*is_hurried`, which ends the wait for
 * heap snapshots. Fails if nothing was recorded, or the file is incomplete. */
gboolean tm_capture_finish(TmCapture *capture, const TmCommandEnd *end, const gboolean *is_hurried,
                           GError **error);

/* Deletes the folder, unless it holds an unsaved session or what recovery needs. Without
 * tm_capture_finish(), nothing is left. */
void tm_capture_free(TmCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmCapture, tm_capture_free)
