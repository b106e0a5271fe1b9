/* Runs a recording to its end, and tells the user how each session came out. */
#pragma once

#include "cli/record-options.h"
#include "launch/launch.h"

/* Adds the settings to `launch`. Returns the program's exit status; for one that was attached to,
 * whether it was recorded. Signals go on to a program that we started, and otherwise end the
 * session. */
int tm_cli_run_recording(TmLaunch launch, const TmRecordOptions *options, GError **error);

/* Prints those of a session file, unless it is large. */
void tm_cli_repeat_warnings(int file);
