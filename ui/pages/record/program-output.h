/* The latest output of the recorded program, however fast it comes. */
#pragma once

#include <adwaita.h>

#define TM_TYPE_PROGRAM_OUTPUT (tm_program_output_get_type())
G_DECLARE_FINAL_TYPE(TmProgramOutput, tm_program_output, TM, PROGRAM_OUTPUT, AdwBin)

void tm_program_output_append(TmProgramOutput *self, const char *text);
void tm_program_output_clear(TmProgramOutput *self);
