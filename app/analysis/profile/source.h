/* The lines of a method's source file around its definition. */
#pragma once

#include "core/session.h"

typedef struct {
  char *text;        /* each line after its number */
  int marked_line;   /* in `text`, from 0; -1 if the method's line is unknown or not in the file */
  gboolean is_newer; /* the file has changed since the recording began */
} TmSourceFile;

/* Blocks. The method must have a file. */
TmSourceFile *tm_source_read(const TmSession *session, guint32 method, GError **error);
void tm_source_free(TmSourceFile *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSourceFile, tm_source_free)
