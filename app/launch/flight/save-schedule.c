#include "launch/flight/save-schedule.h"

#include <math.h>

enum {
  USUAL_GAP = 60,
  USUAL_SAVES = 10,
};

static double read_setting(const char *variable, double usual)
{
  const char *text = g_getenv(variable);
  char *end = NULL;
  double number = text ? g_ascii_strtod(text, &end) : NAN;
  return number >= 0 && end != text && !*end ? fmin(number, 1e9) : usual;
}

TmSaveRate tm_save_rate(void)
{
  return (TmSaveRate){read_setting("TIDEMARK_SAVE_GAP_SECONDS", USUAL_GAP),
                      (guint)fmax(read_setting("TIDEMARK_SAVE_FILES", USUAL_SAVES), 1)};
}

static void clear_event(gpointer event)
{
  g_free(((TmSaveEvent *)event)->label);
}

void tm_save_free(TmSave *save)
{
  g_array_unref(save->events);
  g_free(save);
}

static gboolean begin_save(TmSaveSchedule *schedule, const TmSaveEvent *event)
{
  guint *n_begun = &schedule->n_begun[event->metric];
  double *last = &schedule->last_begun[event->metric];
  if (*n_begun >= schedule->rate.n_saves ||
      (*n_begun > 0 && event->end - *last < schedule->rate.gap))
    return FALSE;
  ++*n_begun;
  *last = event->end;
  TmSave save = {event->end - schedule->span, event->end + TM_SAVE_AFTERMATH,
                 g_array_new(FALSE, FALSE, sizeof(TmSaveEvent))};
  g_array_set_clear_func(save.events, clear_event);
  schedule->pending = g_memdup2(&save, sizeof save);
  return TRUE;
}

void tm_save_schedule_add(TmSaveSchedule *schedule, const TmSaveEvent *event)
{
  if (!schedule->pending && !begin_save(schedule, event)) {
    schedule->n_passed_over++;
    return;
  }
  TmSave *save = schedule->pending;
  save->from = fmax(fmin(save->from, event->start - TM_SAVE_LEAD), 0);
  if (save->events->len == TM_MAX_NAMED_EVENTS) {
    save->n_unnamed++;
    return;
  }
  g_array_append_vals(save->events, event, 1);
  g_array_index(save->events, TmSaveEvent, save->events->len - 1).label = g_strdup(event->label);
}

void tm_save_schedule_amend(TmSaveSchedule *schedule, const TmSaveEvent *event)
{
  for (guint i = 0; schedule->pending && i < schedule->pending->events->len; i++) {
    TmSaveEvent *known = &g_array_index(schedule->pending->events, TmSaveEvent, i);
    if (known->metric == event->metric && known->pid == event->pid && known->start == event->start)
      known->figure = event->figure;
  }
}
