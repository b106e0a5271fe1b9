/* A parser of GC data in text. One input may mix formats, so each line is offered to the parsers
 * in turn, until one takes it. */
#pragma once

#include "import/decode/unwrap.h"
#include "import/gc/gc-import.h"

typedef enum {
  TM_LINE_FAILED, /* with an error */
  TM_LINE_PASSED,
  TM_LINE_TAKEN,
} TmLineResult;

typedef struct {
  gpointer (*start)(TmGcImport *import);
  TmLineResult (*read)(gpointer state, const TmTextLine *line, GError **error);
  gboolean (*finish)(gpointer state, GError **error); /* may be NULL */
  GDestroyNotify free;
} TmLineParser;
