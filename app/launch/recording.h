/* Starts a program under the recorder or attaches to one, and writes its sessions while it runs. */
#pragma once

#include "launch/launch.h"

#include <gio/gio.h>

/* Signals, emitted in the thread-default main context of tm_recording_start():
 *   "output" (const char *text)  UTF-8 from the program
 *   "notice" (const char *text)  a sentence for the user
 *   "session-closed" (const char *path, GError *problem)
 *                                a session's file is closed, or, with a problem, there may be none
 *   "time-up" ()                 the duration is over and the session file is closed
 *   "finished" ()                the program has exited and the session file is closed. With
 *                                `attach_to`, the one session has ended and the program may run on
 */
#define TM_TYPE_RECORDING (tm_recording_get_type())
G_DECLARE_FINAL_TYPE(TmRecording, tm_recording, TM, RECORDING, GObject)

TmRecording *tm_recording_start(const TmLaunch *launch, GError **error);

/* The latest session's file; before the first, `output`. It can be opened at any time;
 * TmSession.growing says if more will come. */
const char *tm_recording_get_path(TmRecording *self);

GPid tm_recording_get_pid(TmRecording *self);

void tm_recording_set_paused(TmRecording *self, gboolean paused);

/* Asks every recorded process for a heap snapshot, with or without the `heap` switch. Each becomes
 * a row of the session's heap_snapshots, or a warning that says why not. */
void tm_recording_take_heap_snapshot(TmRecording *self);

/* Asks the program to end with SIGTERM; a second call kills it. After its end, hurries. With
 * `attach_to` it ends the session, and the program gets no signal. */
void tm_recording_stop(TmRecording *self);

/* Ends the wait for heap snapshots that follows the program's end. Before that end, does nothing.
 * Safe in a signal handler. */
void tm_recording_hurry(TmRecording *self);

/* Safe in a signal handler. */
gboolean tm_recording_has_exited(TmRecording *self);

/* Whether "finished" has been emitted. For the thread that the signals come on. */
gboolean tm_recording_is_finished(TmRecording *self);

/* After "finished": the exit status, 128 + N after signal N. */
int tm_recording_get_exit_status(TmRecording *self);

/* After "finished": the signal that ended the program, or 0. */
int tm_recording_get_signal(TmRecording *self);

/* After a session's end or "finished": why nothing was recorded (no Ruby started, an unsupported
 * Ruby) or the file could not be written, or NULL. With a problem, there may be no file. */
const GError *tm_recording_get_problem(TmRecording *self);
