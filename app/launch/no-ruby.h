/* Says why a command reached no recorder. Ruby loads it only after it has read its options, opened
 * the script and loaded the libraries of -r, so the evidence is the command and how it ended. */
#pragma once

#include <glib.h>

/* `status` is -1 if the command is still running. */
char *tm_explain_no_ruby(const char *const *command, int status);
