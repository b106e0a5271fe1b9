/* The last stage: takes records from any parser, merges repeats, and tells the user what it did. */
#pragma once

#include "core/session.h"
#include "import/gc/gc-record.h"

typedef enum {
  TM_SOURCE_JSON,
  TM_SOURCE_INSPECT,
  TM_SOURCE_YAML,
  TM_SOURCE_MARSHAL,
  TM_SOURCE_CSV,
  TM_SOURCE_REPORT,
  TM_SOURCE_JRUBY_REPORT,
  TM_N_SOURCES,
} TmGcSource;

/* How often something happened, and on which line first (0 in binary data). */
typedef struct {
  guint64 count, line;
} TmTally;

static inline void tm_tally(TmTally *tally, guint64 line)
{
  if (tally->count++ == 0)
    tally->line = line;
}

/* What the parsers saw besides whole records. */
typedef struct {
  guint sources; /* a bit per TmGcSource */
  guint64 repeats;
  guint64 other_lines;
  TmTally cut_records;
  TmTally damaged_records;
  TmTally elisions;     /* "..." in place of records */
  guint64 missing_rows; /* of reports, going by their indexes */
  gboolean ends_early;
  guint64 doubtful_line; /* whose last value may be cut, or 0 */
  guint guessed_processes;
  gboolean unordered; /* so that processes cannot be told apart */
} TmGcNotes;

/* One dump or report: the records of one process, oldest first. */
typedef struct {
  guint32 id;
  guint32 length;
  guint32 last_row; /* in TmSession.gcs */
} TmGcBatch;

typedef struct TmGcImport TmGcImport;

TmGcImport *tm_gc_import_new(void);
void tm_gc_import_free(TmGcImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmGcImport, tm_gc_import_free)

TmGcNotes *tm_gc_import_notes(TmGcImport *import);

/* `batch` starts zeroed; afterwards its `last_row` is the record's. Changes `record`. */
gboolean tm_gc_import_add(TmGcImport *import, TmGcSource source, TmGcBatch *batch,
                          TmGcRecord *record, GError **error);

/* Adds figures to a GC that is already there. */
void tm_gc_import_amend(TmGcImport *import, guint32 row, const TmGcRecord *record);

/* Returns a new reference to the finished session, or NULL if there was no record. */
TmSession *tm_gc_import_finish(TmGcImport *import);
