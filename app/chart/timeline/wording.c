#include "chart/timeline/wording.h"

#include "analysis/gc-wording.h"
#include "analysis/profile/state-choice.h"
#include "chart/timeline/unrecorded.h"

#include <glib/gi18n.h>

#define SPOKEN_STEPS 200 /* across the view, in looking for time that was not recorded */

const char *tm_timeline_x_title(const TmTimeline *timeline, gboolean by_number)
{
  const TmSession *session = timeline->session;
  if (session->clock == TM_CLOCK_ORDER)
    return _("Position in the file (it has no start times)");
  if (!by_number && timeline->day_title)
    return timeline->day_title;
  if (!by_number)
    return session->clock == TM_CLOCK_CPU ? _("Process CPU time (not wall-clock time)")
                                          : _("Wall-clock time");
  if (!timeline->numbers)
    return _("GCs of all processes, in order of start");
  return session->recorded ? _("GC number") : _("GC number (position in the file)");
}

gboolean tm_timeline_lacks_wall(const TmTimeline *timeline)
{
  return timeline->session->gcs.length > 0 && timeline->map.bar == TM_SERIES_CPU;
}

static const char *note_on_missing_times(const TmTimeline *timeline)
{
  const TmSeriesMap *map = &timeline->map;
  if (timeline->session->gcs.length == 0)
    return NULL;
  if (timeline->session->recorded)
    return map->phases_are_cpu
               ? _("Mark and sweep are CPU time, which is how this Ruby measures them.")
               : NULL;
  if (map->bar == TM_SERIES_CPU && map->has_phases)
    return _("Every time here is CPU time: this file has no wall or pause times.");
  if (map->bar == TM_SERIES_CPU)
    return _("Only CPU time is shown: GC::Profiler gives no wall, mark or sweep time up to Ruby "
             "4.0, and its text report never does.");
  if (!map->has_phases)
    return _("This file does not divide a GC’s time into marking and sweeping.");
  return NULL;
}

static void add_note(GStrvBuilder *notes, char *note)
{
  if (note)
    g_strv_builder_add(notes, note);
  g_free(note);
}

static char *note_on_drops(const TmSession *session, guint collector)
{
  const TmCollectorResult *result =
      &g_array_index(session->collector_results, TmCollectorResult, collector);
  if (result->dropped_calls == 0)
    return NULL;
  g_autofree char *time = tm_format_value(result->first_drop, TM_UNIT_INSTANT);
  return g_strdup_printf(
      _("After %s, short calls of %s were counted but not stored, so the ON/OFF band omits them."),
      time, tm_settings_collector(session->settings, collector)->name);
}

static void add_notes_on_threads(GStrvBuilder *notes, const TmThreadLanes *threads)
{
  g_autofree char *n_idle = tm_format_value(threads->n_idle, TM_UNIT_COUNT);
  if (threads->n_idle > 0)
    add_note(notes, g_strdup_printf(ngettext("%s idle thread is left out.",
                                             "%s idle threads are left out.", threads->n_idle),
                                    n_idle));
  if (threads->total.seconds[TM_THREAD_WAITING] > 0)
    add_note(notes, g_strdup(tm_describe_unsplit_waits()));
}

GStrv tm_timeline_notes(const TmTimeline *timeline)
{
  const TmSession *session = timeline->session;
  g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
  g_autofree char *n_hidden = tm_format_value(timeline->n_hidden, TM_UNIT_COUNT);
  if (timeline->n_hidden > 0)
    add_note(notes,
             g_strdup_printf(ngettext("%s GC that began while collection was OFF is hidden.",
                                      "%s GCs that began while collection was OFF are hidden.",
                                      timeline->n_hidden),
                             n_hidden));
  add_note(notes, g_strdup(note_on_missing_times(timeline)));
  if (tm_timeline_shows(timeline, TM_SERIES_STATE))
    for (guint i = 0; i < session->collector_results->len; i++)
      add_note(notes, note_on_drops(session, i));
  if (timeline->threads)
    add_notes_on_threads(notes, timeline->threads);
  return g_strv_builder_end(notes);
}

static void describe_unrecorded(GString *text, const TmTimeline *timeline,
                                const TmTimelineView *view)
{
  TmAxis x = tm_axis_horizontal((TmRect){.width = SPOKEN_STEPS}, view->range.start, view->range.end,
                                TM_UNIT_INSTANT);
  g_autoptr(GArray) shades =
      tm_shades_find(timeline, &x, view->by_number, 1, timeline->scope.process, timeline->gaps);
  guint told = 0;
  for (guint i = 0; i < shades->len; i++) {
    TmUnrecorded reason = g_array_index(shades, TmShade, i).reason;
    if (!(told & 1u << reason))
      g_string_append_printf(g_string_append_c(text, ' '), _("Shaded in places: %s."),
                             tm_unrecorded_describe(reason));
    told |= 1u << reason;
  }
}

char *tm_timeline_describe(const TmTimeline *timeline, const TmTimelineView *view)
{
  guint32 chosen = tm_focus_id(view->focus, TM_FOCUS_GC);
  const TmSession *session = timeline->session;
  GString *text = g_string_new(NULL);
  if (chosen != TM_NONE) {
    g_autofree char *gc = tm_gc_describe(session, chosen);
    const char *why = tm_explain_short_wall(session, chosen);
    g_string_append_printf(text, _("Chosen: %s."), gc);
    g_string_append_c(text, ' ');
    if (why)
      g_string_append_printf(text, "%s ", why);
  }
  guint32 count = 0;
  TmExtremes extremes = tm_gc_index_extremes_between(
      &timeline->index, tm_timeline_xs(timeline, view->by_number), view->range, &count);
  g_autofree char *shown = tm_format_value(count, TM_UNIT_COUNT);
  g_autofree char *times =
      tm_range_describe(session, tm_timeline_time_at(timeline, view->by_number, view->range.start),
                        tm_timeline_time_at(timeline, view->by_number, view->range.end));
  g_string_append_printf(
      text, ngettext("%s GC in view, from %s.", "%s GCs in view, from %s.", count), shown, times);
  if (extremes.tallest != TM_NONE) {
    g_autofree char *gc = tm_gc_describe(session, extremes.tallest);
    g_string_append_printf(g_string_append_c(text, ' '), _("Longest: %s."), gc);
  }
  describe_unrecorded(text, timeline, view);
  return g_string_free(text, FALSE);
}
