/* Puts together a long line of raw_data that a terminal or a container's log divided at a fixed
 * width, even within a number. */
#pragma once

#include "import/decode/unwrap.h"

typedef struct {
  TmLineFunc func;
  gpointer data;
  gsize width;   /* 0 outside a divided line */
  GString *rest; /* what follows the last comma so far */
  guint64 number;
} TmRejoiner;

/* A TmLineFunc for a TmRejoiner. */
gboolean tm_rejoin_line(const TmTextLine *line, gpointer rejoiner, GError **error);
gboolean tm_rejoin_finish(TmRejoiner *rejoiner, GError **error);
