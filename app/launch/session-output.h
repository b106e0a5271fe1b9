/* The file, pipe or device that a session goes to, and the link to it in the recording's folder. */
#pragma once

#include "launch/flight/tape.h"
#include "launch/folder.h"

typedef struct TmSessionOutput TmSessionOutput;

typedef enum {
  TM_WRITING_FRESH,
  TM_WRITING_OVER_OLD, /* a file already there is replaced only once there is something new */
  TM_WRITING_RECOVERY, /* takes nothing from the folder, so that it can be tried again */
} TmWriting;

/* `folder` must outlive it. A ring holds only the latest chunks. */
TmSessionOutput *tm_session_output_open(TmFolder *folder, const char *path, TmWriting writing,
                                        gboolean is_ring, GError **error);
void tm_session_output_free(TmSessionOutput *output);

TmTape *tm_session_output_get_tape(TmSessionOutput *output);

/* Returns whether the spools may give up all that was written so far. A failure is kept for
 * tm_session_output_finish(). */
gboolean tm_session_output_write(TmSessionOutput *output, const GByteArray *bytes,
                                 gboolean has_records);

/* For recovery: puts this in the place of all so far. */
void tm_session_output_restart(TmSessionOutput *output, const TmExcerpt *excerpt);

/* A ring gives up the chunks that end before `time`. */
void tm_session_output_trim(TmSessionOutput *output, guint64 time);

/* Adds `ending`, which the tape does not get, and closes the file. A ring then begins at `since`.
 * Without news, an old file stays. */
gboolean tm_session_output_finish(TmSessionOutput *output, guint64 since, const GByteArray *ending,
                                  gboolean has_news, GError **error);

/* Sets `error` to say that it cannot be written, and returns FALSE. */
gboolean tm_session_output_fail(const TmSessionOutput *output, int code, GError **error);
