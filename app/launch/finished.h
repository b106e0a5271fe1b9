/* A session that has ended, held open for those who ask for it later. */
#pragma once

#include "launch/folder.h"

typedef struct {
  char *path;        /* absolute */
  int file;          /* read-only; -1 if it went to a pipe, or has been moved */
  gboolean is_spare; /* nobody chose its name, so it may go once it is saved under another */
} TmFinished;

/* `folder` is the session's. */
TmFinished *tm_finished_open(const char *path, const TmFolder *folder, gboolean is_spare);
TmFinished *tm_finished_copy(const TmFinished *finished);
void tm_finished_free(TmFinished *finished);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmFinished, tm_finished_free)

/* Copies an unsaved session into `file`, which a client knows as `name`, and then discards it. */
gboolean tm_finished_deliver(TmFinished *finished, int file, const char *name, GError **error);

/* Deletes the file if it is spare, and says whether it did. */
gboolean tm_finished_discard(const TmFinished *finished);

/* Takes `file`, and returns a descriptor with which it can only be read, or -1. */
int tm_reopen_for_reading(int file);
