/* Threads' states, requests and queries as spans of time, for the formats that have a timeline. */
#pragma once

#include "core/json-writer.h"
#include "export/export.h"

typedef struct {
  double start, end;
  const TmSlice *slice;
  TmSliceKind kind;
  TmThreadState state; /* of a TM_SLICE_STATES */
} TmThreadEvent;

/* Whether the session has any. One without states has no requests but its collectors' calls. */
gboolean tm_has_thread_events(const TmSession *session);

/* For each of the session's threads, a GArray of its TmThreadEvents in the scope, by start; of two
 * that start together the outer is first. Stays that were added up come out end to end, one for
 * each state. */
GPtrArray *tm_state_events_by_thread(const TmExportJob *job);
GPtrArray *tm_request_events_by_thread(const TmExportJob *job); /* with their queries */

/* Untranslated: a state's name, a request's label or a query's text. */
const char *tm_thread_event_name(const TmSession *session, const TmThreadEvent *event);
const char *tm_export_state_name(TmThreadState state);

/* Adds the event's figures to an object, as far as they are known. */
void tm_thread_event_write_details(TmJson *json, const TmThreadEvent *event);
