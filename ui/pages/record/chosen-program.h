/* The running program that Start will record. It keeps the runner's choice up to date. */
#pragma once

#include "ui/widgets/workspace.h"

/* Signal: "advised" (const char *text, gboolean is_refusal), when what the user can do changes. */
#define TM_TYPE_CHOSEN_PROGRAM (tm_chosen_program_get_type())
G_DECLARE_FINAL_TYPE(TmChosenProgram, tm_chosen_program, TM, CHOSEN_PROGRAM, GtkBox)

/* `workspace` must outlive it. It is visible only while there is a choice. */
void tm_chosen_program_follow(TmChosenProgram *self, TmWorkspace *workspace);

void tm_chosen_program_choose(TmChosenProgram *self);
