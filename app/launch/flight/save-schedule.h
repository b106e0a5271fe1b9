/* Decides which events get a file. Each metric has its own allowance, so that frequent events of
 * one kind cannot crowd out the others. Times are seconds on the session's clock. */
#pragma once

#include "core/save-event.h"

typedef struct {
  double gap;    /* between two events of one metric that each begin a save */
  guint n_saves; /* that one metric may begin */
} TmSaveRate;

/* The usual rate, unless the environment sets another. */
TmSaveRate tm_save_rate(void);

enum {
  TM_SAVE_AFTERMATH = 3, /* seconds that a save waits for */
  TM_SAVE_LEAD = 1,      /* seconds that it holds before a long event's start */
  TM_MAX_NAMED_EVENTS = 5,
};

typedef struct {
  double from, due;
  GArray *events; /* TmSaveEvent: the one that began it, and the first that joined */
  guint64 n_unnamed;
} TmSave;

void tm_save_free(TmSave *save);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSave, tm_save_free)

typedef struct {
  TmSaveRate rate;
  double span;     /* that a save holds before its event's end */
  TmSave *pending; /* or NULL; the caller takes it once it is due */
  guint n_begun[TM_N_SAVE_METRICS];
  double last_begun[TM_N_SAVE_METRICS];
  guint64 n_passed_over;
} TmSaveSchedule;

/* Begins a save, joins the pending one, or is passed over. The label is copied. */
void tm_save_schedule_add(TmSaveSchedule *schedule, const TmSaveEvent *event);

/* Gives a pending event, with this metric, process and start, its later figure. */
void tm_save_schedule_amend(TmSaveSchedule *schedule, const TmSaveEvent *event);
