/* Recordings that are not yet in a file of the user's: unsaved ones, and those whose Tidemark
 * was killed. They live under $XDG_STATE_HOME/tidemark. */
#pragma once

#include "core/progress.h"

typedef struct {
  char *folder;
  char *command;     /* for display */
  char *output;      /* where it was being saved; NULL if unsaved */
  gint64 started_at; /* Unix time in microseconds */
} TmAbandoned;

/* TmAbandoned items, newest first, that no running Tidemark holds. */
GPtrArray *tm_recovery_list(void);

/* Rebuilds the session, and returns the path of its file, which counts as unsaved. Blocks. */
char *tm_recovery_rebuild(const TmAbandoned *abandoned, TmProgress *progress, GError **error);
void tm_recovery_discard(const TmAbandoned *abandoned);

gboolean tm_unsaved_contains(const char *session_path);

/* Copies any session file, atomically and private to the user. Blocks. */
gboolean tm_session_file_save_as(const char *session_path, const char *target, TmProgress *progress,
                                 GError **error);

/* Deletes an unsaved session. Any other path is left alone. */
void tm_unsaved_discard(const char *session_path);

/* Names that no file has yet: `stem` with the extension and, if need be, a number; and one made
 * from a Unix time in microseconds. */
char *tm_session_file_free_name(const char *stem);
char *tm_session_file_default_name(gint64 started_at);
