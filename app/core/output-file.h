/* Output that replaces its file only once it is whole. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct {
  FILE *stream; /* a failed write is reported by tm_output_file_commit() */
  char *path;
  char *temporary; /* NULL when writing straight to a pipe or device */
} TmOutputFile;

/* A `path` of NULL or "-" is standard output. `mode` is for a new file, before the umask. */
TmOutputFile *tm_output_file_open(const char *path, int mode, GError **error);
gboolean tm_output_file_commit(TmOutputFile *output, GError **error);

/* Without a commit, the old file stays as it was. */
void tm_output_file_free(TmOutputFile *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmOutputFile, tm_output_file_free)

/* Whether both paths lead to one regular file. */
gboolean tm_output_would_replace(const char *path, const char *input);

/* Sets errno on failure. */
gboolean tm_write_all(int fd, const guint8 *bytes, gsize length);
