/* Runs the Record page's program, and hands its session to the document. */
#pragma once

#include "ui/shell/session/document.h"

/* Signals: "started" (), "output" (const char *text), "changed" (), "finished" () */
#define TM_TYPE_RUNNER (tm_runner_get_type())
G_DECLARE_FINAL_TYPE(TmRunner, tm_runner, TM, RUNNER, GObject)

TmRunner *tm_runner_new(TmWorkspace *workspace, TmDocument *document);

/* With the workspace's program, and a copy of the settings as they are now. */
void tm_runner_start(TmRunner *self);
/* Asks the program to end; a second call kills it. */
void tm_runner_stop(TmRunner *self);
void tm_runner_toggle_pause(TmRunner *self);

gboolean tm_runner_is_running(TmRunner *self);
gboolean tm_runner_is_paused(TmRunner *self);

/* A sentence on how the latest run is going or went, and whether that is badly. */
const char *tm_runner_get_status(TmRunner *self);
gboolean tm_runner_has_failed(TmRunner *self);
