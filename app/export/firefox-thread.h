/* One thread of a Firefox Profiler file: its tables of stacks, samples, functions and markers. */
#pragma once

#include "export/firefox-markers.h"

typedef struct {
  const char *name;
  guint32 process, tid;
  const TmViewThread *stacks; /* NULL for a thread of markers alone */
  const GArray *samples;      /* from tm_samples_with_states() */
  TmFirefoxMarkers markers;
} TmFirefoxThread;

void tm_firefox_write_thread(const TmExportJob *job, TmJson *json, const TmFirefoxThread *source);
