/* Runs and records a window's program. */
#pragma once

#include "launch/attach/choice.h"
#include "launch/recording.h"
#include "settings/settings-store.h"

/* Signals, in the order of a run:
 *   "checking" ()  a handler returns TRUE, having told the user why, if the program cannot start
 *   "started" (), "output" (const char *text)
 *   "ended" ()     the recording is complete; the status does not say so yet
 *   "finished" ()  after that, or after a failure to start
 * and "changed" () with each new status, and "chosen" () with each new choice. */
#define TM_TYPE_RUNNER (tm_runner_get_type())
G_DECLARE_FINAL_TYPE(TmRunner, tm_runner, TM, RUNNER, GObject)

TmRunner *tm_runner_new(TmSettingsStore *store);

typedef struct {
  GStrv command;        /* NULL while it is empty or cannot be parsed */
  char *working_folder; /* NULL for ours */
  GStrv environment;    /* "NAME=value" items; may be NULL */
} TmProgram;

const TmProgram *tm_runner_get_program(TmRunner *self);
/* Takes over the fields. */
void tm_runner_take_program(TmRunner *self, TmProgram program);

/* A running program to record in place of that. It cannot change during a run. */
TmRubyChoice tm_runner_get_choice(TmRunner *self);
void tm_runner_set_choice(TmRunner *self, TmRubyChoice choice);

gboolean tm_runner_can_start(TmRunner *self);
/* With a copy of the settings as they are now. */
void tm_runner_start(TmRunner *self);
/* Asks the program to end; a second call kills it. A chosen program only ceases to be recorded. */
void tm_runner_stop(TmRunner *self);
void tm_runner_toggle_pause(TmRunner *self);

/* The latest; NULL before the first, and while a chosen program is being reached. */
TmRecording *tm_runner_get_recording(TmRunner *self);
gboolean tm_runner_is_running(TmRunner *self);
gboolean tm_runner_is_paused(TmRunner *self);

/* A sentence on how the latest run is going or went, and whether that is badly. */
const char *tm_runner_get_status(TmRunner *self);
gboolean tm_runner_has_failed(TmRunner *self);
