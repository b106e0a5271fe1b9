/* One thread of a Firefox Profiler file: its tables of stacks, samples, functions and markers. */
#pragma once

#include "export/gc-events.h"

#define TM_FIREFOX_MARKER_TYPE "RubyGC"

typedef enum {
  TM_FIREFOX_OTHER,
  TM_FIREFOX_APPLICATION,
  TM_FIREFOX_LIBRARY,
  TM_FIREFOX_GC,
  TM_FIREFOX_N_CATEGORIES
} TmFirefoxCategory;

typedef struct {
  const char *name;
  guint32 process, tid;
  const TmViewThread *stacks; /* NULL for a thread of markers alone */
  const GArray *samples;      /* TmSample; empty without timestamps */
  const GArray *events;       /* TmGcEvent; NULL for all but a process's first thread */
} TmFirefoxThread;

void tm_firefox_write_thread(const TmExportJob *job, TmJson *json, const TmFirefoxThread *source);
