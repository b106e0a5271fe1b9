/* A session file that is yet to be written: a stretch of another file, and then some bytes. It
 * shares nothing with the recording, so any thread may write it. */
#pragma once

#include <glib.h>

typedef struct {
  int fd; /* its own; -1 where `length` is 0 */
  guint64 offset, length;
  GByteArray *rest;
} TmExcerpt;

/* `fd` is duplicated. */
TmExcerpt *tm_excerpt_new(int fd, guint64 offset, guint64 length);
void tm_excerpt_free(TmExcerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmExcerpt, tm_excerpt_free)

/* Sets errno on failure. */
gboolean tm_excerpt_write(const TmExcerpt *excerpt, int fd);

/* Writes it to a new, hidden file in the folder of `beside`. Returns a descriptor and sets `*path`,
 * or returns -1, sets errno and leaves no file. */
int tm_excerpt_write_beside(const TmExcerpt *excerpt, const char *beside, char **path);
