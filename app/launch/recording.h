/* Starts a program under the recorder, and writes its session file while it runs. */
#pragma once

#include "core/settings.h"

#include <gio/gio.h>

typedef enum {
  TM_PROGRAM_IO_INHERIT, /* the program keeps our input, output and terminal */
  TM_PROGRAM_IO_CAPTURE, /* no input; output goes to the "output" signal */
} TmProgramIo;

typedef enum {
  TM_SAVE_ON_LATENCY, /* of a request, in seconds */
  TM_SAVE_ON_PAUSE,   /* of a GC, in seconds */
  TM_SAVE_ON_RSS,     /* of a process, in bytes */
  TM_N_SAVE_METRICS,
} TmSaveMetric;

/* Everything is borrowed, and copied by tm_recording_start(). */
typedef struct {
  const char *const *command;
  const char *working_folder;     /* NULL for ours */
  const char *const *environment; /* "NAME=value" items on top of ours; may be NULL */
  const TmSettings *settings;
  const char *output; /* NULL for an unsaved session, which lives until it is discarded */
  double duration;    /* seconds after which recording ends and the program goes on; 0 for never */
  TmProgramIo io;

  GPid attach_to;   /* a running Ruby to record in place of `command`; 0 for none */
  gboolean standby; /* sessions begin only on request */
  double delay;     /* seconds before the first session begins */
  double keep;      /* only so many of the latest seconds are held; 0 for all */
  double save_when[TM_N_SAVE_METRICS]; /* beyond these, the moments around are saved; 0 for never */
  const char *metrics;                 /* a Prometheus text file to keep current; may be NULL */
} TmLaunch;

/* Signals, emitted in the thread-default main context of tm_recording_start():
 *   "output" (const char *text)  UTF-8 from the program
 *   "time-up" ()                 the duration is over and the session file is closed
 *   "finished" ()                the program has exited and the session file is closed */
#define TM_TYPE_RECORDING (tm_recording_get_type())
G_DECLARE_FINAL_TYPE(TmRecording, tm_recording, TM, RECORDING, GObject)

TmRecording *tm_recording_start(const TmLaunch *launch, GError **error);

/* The session file. It can be opened at any time; TmSession.growing says if more will come. */
const char *tm_recording_get_path(TmRecording *self);

GPid tm_recording_get_pid(TmRecording *self);

void tm_recording_set_paused(TmRecording *self, gboolean paused);

/* Asks every recorded process for a heap snapshot, with or without the `heap` switch. Each becomes
 * a row of the session's heap_snapshots, or a warning that says why not. */
void tm_recording_take_heap_snapshot(TmRecording *self);

/* Asks the program to end with SIGTERM; a second call kills it. After its end, hurries. */
void tm_recording_stop(TmRecording *self);

/* Ends the wait for heap snapshots that follows the program's end. Before that end, does nothing.
 * Safe in a signal handler. */
void tm_recording_hurry(TmRecording *self);

/* Safe in a signal handler. */
gboolean tm_recording_has_exited(TmRecording *self);

/* After "finished": the exit status, 128 + N after signal N. */
int tm_recording_get_exit_status(TmRecording *self);

/* After "finished": the signal that ended the program, or 0. */
int tm_recording_get_signal(TmRecording *self);

/* After "time-up" or "finished": why nothing was recorded (no Ruby started, an unsupported Ruby) or
 * the file could not be written, or NULL. With a problem, there may be no file. */
const GError *tm_recording_get_problem(TmRecording *self);
