#include "chart/timeline/tracks/resident.h"

#include "analysis/memory/parts.h"

#include <glib/gi18n.h>

const GArray *tm_resident_readings(const TmSession *session, guint32 process)
{
  if (process >= session->processes->len)
    return NULL;
  return tm_counters_find(tm_session_process(session, process)->counters, TM_COUNTER_RESIDENT);
}

static double last_time(const GArray *readings)
{
  return tm_point_at(readings, readings->len - 1)->time;
}

static TmSizeStep step_over(const GArray *readings, guint first, guint end)
{
  TmSizeStep step = {.low = INFINITY, .high = -INFINITY, .last = NAN};
  for (guint i = first; i < end; i++) {
    step.last = tm_point_at(readings, i)->value;
    step.low = MIN(step.low, step.last);
    step.high = MAX(step.high, step.last);
  }
  return step;
}

/* The index of the reading that holds at `time`, or else of the next. */
static guint find_holding(const GArray *readings, double time)
{
  guint count = tm_count_until(readings, time);
  return count > 0 && time <= last_time(readings) ? count - 1 : count;
}

GArray *tm_resident_steps(const TmTimelineFrame *frame, const GArray *readings)
{
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(TmSizeStep));
  guint next = find_holding(readings, tm_timeline_frame_time(frame, frame->x.min_px));
  for (double x = frame->x.min_px; x < frame->x.max_px && next < readings->len; x++) {
    guint end = tm_count_until(readings, tm_timeline_frame_time(frame, x + 1));
    if (end > next) {
      TmSizeStep step = step_over(readings, next, end);
      step.left = x;
      g_array_append_val(steps, step);
      next = end;
    }
    if (steps->len > 0)
      g_array_index(steps, TmSizeStep, steps->len - 1).right = x + 1;
  }
  return steps;
}

TmSizeStep tm_resident_range(const GArray *readings, TmInterval times)
{
  return step_over(readings, find_holding(readings, times.start),
                   tm_count_until(readings, times.end));
}

void tm_resident_fill_card(GArray *card, const TmSession *session, guint32 process, double time)
{
  const GArray *readings = tm_resident_readings(session, process);
  if (time < tm_point_at(readings, 0)->time || time > last_time(readings))
    return;
  TmMemoryParts parts = tm_memory_parts_at(session, process, tm_point_until(readings, time)->time);
  g_autofree char *size = tm_format_value(parts.resident, TM_UNIT_BYTES);
  g_autofree char *instant = tm_format_value(parts.time, TM_UNIT_INSTANT);
  g_array_set_size(card, 0);
  tm_card_add_text(card, g_strdup_printf(_("%s, at %s"), size, instant));
  for (int part = 0; part < TM_N_MEMORY_PARTS; part++)
    if (!isnan(parts.parts[part]))
      tm_card_add_figure(card, TM_N_SERIES, tm_memory_part_title(part), parts.parts[part],
                         TM_UNIT_BYTES);
}
