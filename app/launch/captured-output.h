/* What a program without our terminal prints. It goes to a file, not a pipe, so that the program
 * can go on writing if we are killed. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
  int fd; /* -1 where the output is not captured */
  off_t n_read;
} TmCapturedOutput;

gboolean tm_captured_output_open(TmCapturedOutput *output, const char *folder, GError **error);

/* What is new, as UTF-8, or NULL. Of a flood, only the newest. */
char *tm_captured_output_take(TmCapturedOutput *output, gboolean is_last);
