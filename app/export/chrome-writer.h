/* What the parts of a Chrome trace share. */
#pragma once

#include "core/json-writer.h"
#include "export/export.h"

typedef struct {
  const TmExportJob *job;
  const TmSession *session;
  TmJson *json;
  gint64 *pids; /* for each process; distinct, though a process that execs keeps its pid */
} TmChromeWriter;

typedef struct {
  gint64 pid, tid;
} TmChromeTrack;

typedef enum {
  TM_CHROME_STACKS,
  TM_CHROME_STATES,
  TM_CHROME_REQUESTS,
} TmChromeTrackKind;

/* Each of a thread's tracks is a thread to the viewer. */
TmChromeTrack tm_chrome_thread_track(const TmChromeWriter *writer, guint32 thread,
                                     TmChromeTrackKind kind);

/* Leaves the event's object open. */
void tm_chrome_begin_event(const TmChromeWriter *writer, TmChromeTrack track, const char *phase,
                           const char *category, const char *name, double time);

/* `kind` is "process_name" or "thread_name". */
void tm_chrome_write_name(const TmChromeWriter *writer, TmChromeTrack track, const char *kind,
                          const char *name);
