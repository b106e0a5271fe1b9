/* Frames that name the line being run, as rbspy's do, and not the one that defines the method. */
#pragma once

#include "core/session.h"

/* All lines of a method give one index, with the earliest line seen. Arguments may be absent. */
guint32 tm_intern_live_frame(TmSession *session, const char *name, const char *file, double line);

typedef struct {
  gsize name_length;
  const char *file;
  gsize file_length;
  double line; /* NAN if absent */
} TmRbspyFrame;

/* Reads "name - path:line", or an older rbspy's "name - path line N". */
gboolean tm_rbspy_frame_parse(const char *text, gsize length, TmRbspyFrame *frame);
