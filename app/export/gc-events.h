/* GCs as spans of time, for the formats that have a timeline. */
#pragma once

#include "core/json-writer.h"
#include "export/export.h"

/* One stall, or a whole GC where the source has no stalls. */
typedef struct {
  double start, duration;
  double mark, sweep; /* NAN where unavailable */
  guint32 row;
  gboolean is_first; /* of its GC */
} TmGcEvent;

/* For each of the session's processes, a GArray of its TmGcEvents in the scope. They are in time
 * order and never overlap. Adds a note if the session's clock is not the wall clock. */
GPtrArray *tm_gc_events_by_process(const TmExportJob *job);

/* "GC (major)", "GC (minor)" or "GC". */
const char *tm_gc_event_name(const TmSession *session, const TmGcEvent *event);

/* Adds number, gc_by, major_by, mark_ms and sweep_ms to an object, as far as they are known. */
void tm_gc_event_write_details(TmJson *json, const TmSession *session, const TmGcEvent *event);

/* "ruby script.rb", as far as that is known. */
char *tm_process_title(const TmSession *session, guint32 process);
