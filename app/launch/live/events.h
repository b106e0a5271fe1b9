/* What happens in a recording, as its records pass through the launcher. Its memory does not grow
 * with time. Figures are those that the session's reader would give. */
#pragma once

#include "format/record.h"
#include "format/states.h"

#include <glib.h>

/* Times are seconds from the session's start, and an unavailable figure is NAN. */
typedef struct {
  double start, end;
  double pause, mark, sweep;
  gboolean is_major;
} TmLiveGc;

typedef struct {
  double start, duration;
  const char *label; /* UTF-8, borrowed for the call */
} TmLiveRequest;

/* Any callback may be NULL. All run on the thread that drains the spools. */
typedef struct {
  void (*end_gc)(gpointer data, gint64 pid, const TmLiveGc *gc);
  void (*end_request)(gpointer data, gint64 pid, const TmLiveRequest *request);
  void (*read_resident)(gpointer data, gint64 pid, double time, double bytes);
  void (*end_process)(gpointer data, gint64 pid);
} TmListener;

typedef struct TmEvents TmEvents;

TmEvents *tm_events_new(void);
void tm_events_free(TmEvents *events);

/* `listener` and `data` must outlive `events`. */
void tm_events_listen(TmEvents *events, const TmListener *listener, gpointer data);

/* `stream` is any pointer that stands for one process image, until its end. */
void tm_events_take(TmEvents *events, gconstpointer stream, TmFields records);
void tm_events_end_stream(TmEvents *events, gconstpointer stream);
