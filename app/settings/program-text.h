/* What to run, from the three lines of text on the Record page. */
#pragma once

#include <glib.h>

/* Words are quoted as in a shell. A line that needs more of one, for a pipe, a variable or a
 * wildcard, is given to /bin/sh. */
GStrv tm_command_from_text(const char *text, GError **error);

/* Shell words, each NAME=value. */
GStrv tm_environment_from_text(const char *text, GError **error);

/* An absolute path, with ~ expanded; NULL for blank text. */
char *tm_folder_from_text(const char *text);

/* A line that tm_command_from_text() reads back. */
char *tm_command_to_text(const char *const *command);
