/* What the window can ask of another Tidemark that is recording a program. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_OTHER_RECORDING (tm_other_recording_get_type())
G_DECLARE_FINAL_TYPE(TmOtherRecording, tm_other_recording, TM, OTHER_RECORDING, GtkBox)

/* `workspace` must outlive it. */
void tm_other_recording_follow(TmOtherRecording *self, TmWorkspace *workspace);

/* The program's process id; 0 hides it. */
void tm_other_recording_set_pid(TmOtherRecording *self, GPid pid);
