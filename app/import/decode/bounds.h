/* The limits on input that docs/formats.md states. Each is far above real use. */
#pragma once

#include <glib.h>

#define TM_MAX_INPUT_BYTES (G_GINT64_CONSTANT(4) << 30) /* before and after decompression */
#define TM_MAX_EXPANSION 500                            /* gzip; real data stays under 50 */
#define TM_MAX_LINE_BYTES (16 << 20)
#define TM_MAX_NESTING 512
#define TM_MAX_GCS 20000000
#define TM_MAX_VALUES 100000000 /* in a document that is held whole */
#define TM_MAX_ANCHORS 100000
#define TM_MAX_JRUBY_BYTES (512 << 20)
#define TM_MAX_DUMP_BYTES (G_GINT64_CONSTANT(32) << 30) /* in place of TM_MAX_INPUT_BYTES */
#define TM_MAX_DUMP_OBJECTS 100000000
#define TM_MAX_DUMP_REFERENCES 500000000
#define TM_MAX_DUMPS 100
#define TM_MAX_STAT_READINGS 5000000
#define TM_MAX_STAT_PROCESSES 10000

typedef enum {
  TM_LIMIT_SIZE,
  TM_LIMIT_DECOMPRESSED_SIZE,
  TM_LIMIT_EXPANSION,
  TM_LIMIT_LINE,
  TM_LIMIT_NESTING,
  TM_LIMIT_GCS,
  TM_LIMIT_VALUES,
  TM_LIMIT_ANCHORS,
  TM_LIMIT_JRUBY_SIZE,
  TM_LIMIT_DUMP_SIZE,
  TM_LIMIT_DUMP_OBJECTS,
  TM_LIMIT_DUMP_REFERENCES,
  TM_LIMIT_DUMPS,
  TM_LIMIT_STAT_READINGS,
} TmBound;

/* Sets an error that names the limit. Returns FALSE. */
gboolean tm_refuse(TmBound limit, GError **error);

/* These say where the error arose, unless it is a cancellation. They return FALSE. */
gboolean tm_fail_at_line(guint64 line, GError **error);
gboolean tm_fail_at_offset(guint64 offset, GError **error);
