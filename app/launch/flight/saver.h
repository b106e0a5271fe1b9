/* Watches a recording for the events of --save-when, and writes their files. Times are seconds on
 * the session's clock. */
#pragma once

#include "launch/flight/excerpt.h"
#include "launch/flight/save-schedule.h"
#include "launch/live/events.h"

typedef struct TmSaver TmSaver;

typedef struct {
  const double *limits;                          /* by TmSaveMetric; 0 for none */
  double span;                                   /* that a file holds before its event */
  const char *stem;                              /* of the files' paths */
  gint64 started_at;                             /* the session's, in Unix µs */
  void (*tell)(gpointer data, const char *text); /* called on any thread */
  gpointer tell_data;
} TmSaverPlan;

/* The plan is copied. The saver must last as long as `events` gets records. */
TmSaver *tm_saver_new(const TmSaverPlan *plan, TmEvents *events);

/* Waits for the file that is being written, and tells of events that no file has. */
void tm_saver_free(TmSaver *saver);

/* The save that is waiting for its aftermath, or NULL. */
const TmSave *tm_saver_get_pending(const TmSaver *saver);

gboolean tm_saver_is_writing(const TmSaver *saver);

/* Appends the pending save's SAVED frames. */
void tm_saver_list_events(const TmSaver *saver, GByteArray *frames);

/* Takes the pending save's excerpt, and writes it on another thread. */
void tm_saver_write(TmSaver *saver, TmExcerpt *excerpt);
