/* A Firefox Profiler file's categories, and its markers: of GCs, states, requests and queries. */
#pragma once

#include "export/gc-events.h"
#include "export/thread-events.h"

typedef enum {
  TM_FIREFOX_OTHER,
  TM_FIREFOX_APPLICATION,
  TM_FIREFOX_LIBRARY,
  TM_FIREFOX_GC,
  /* These are only in the file of a session with states or requests. */
  TM_FIREFOX_RUNNING,
  TM_FIREFOX_DESCHEDULED,
  TM_FIREFOX_GVL,
  TM_FIREFOX_BLOCKED,
  TM_FIREFOX_WAITING,
  TM_FIREFOX_REQUEST,
  TM_FIREFOX_QUERY,
  TM_FIREFOX_N_CATEGORIES
} TmFirefoxCategory;

/* Each may be NULL. */
typedef struct {
  const GArray *gcs;               /* TmGcEvent; only for a process's first thread */
  const GArray *states, *requests; /* TmThreadEvent */
} TmFirefoxMarkers;

/* A thread's strings begin with these, which ends with NULL. */
extern const char *const TM_FIREFOX_GC_NAMES[];
#define TM_FIREFOX_N_GC_NAMES 3

TmFirefoxCategory tm_firefox_state_category(TmThreadState state);

/* Writes "categories" and "markerSchema". */
void tm_firefox_write_kinds(TmJson *json, const TmSession *session);

/* Writes "markers". Names other than a GC's go into `names`, which the thread's strings must
 * repeat from `first_name` on. */
void tm_firefox_write_markers(TmJson *json, const TmSession *session,
                              const TmFirefoxMarkers *markers, TmStringTable *names,
                              guint first_name);

/* Rounded to the nanosecond. */
double tm_firefox_milliseconds(double seconds);

/* An item of an array; NAN is null. */
void tm_firefox_write_cell(TmJson *json, double value);
