#include "chart/timeline/wording.h"

#include <glib/gi18n.h>

const char *tm_timeline_x_title(const TmTimeline *timeline, gboolean by_number)
{
  const TmSession *session = timeline->session;
  if (session->clock == TM_CLOCK_ORDER)
    return _("Position in the file (it has no start times)");
  if (!by_number)
    return session->clock == TM_CLOCK_CPU ? _("Process CPU time (not wall-clock time)")
                                          : _("Wall-clock time");
  if (!timeline->numbers)
    return _("Collections of all processes, in order of start");
  return session->recorded ? _("GC number") : _("GC number (position in the file)");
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
    return _("Every time here is CPU time: this file has no wall or pause times. To get them, "
             "record the program with Tidemark (tidemark-cli record -- COMMAND).");
  if (map->bar == TM_SERIES_CPU)
    return _("Only CPU time is shown: GC::Profiler gives no wall, mark or sweep time up to Ruby "
             "4.0, and its text report never does. To get them, record the program with Tidemark "
             "(tidemark-cli record -- COMMAND).");
  if (!map->has_phases)
    return _("This file does not divide a collection’s time into marking and sweeping.");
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

GStrv tm_timeline_notes(const TmTimeline *timeline)
{
  const TmSession *session = timeline->session;
  g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
  if (timeline->n_hidden > 0)
    add_note(notes, g_strdup_printf(ngettext("%'u collection that started while OFF is hidden.",
                                             "%'u collections that started while OFF are hidden.",
                                             timeline->n_hidden),
                                    timeline->n_hidden));
  add_note(notes, g_strdup(note_on_missing_times(timeline)));
  if (tm_timeline_shows(timeline, TM_SERIES_STATE))
    for (guint i = 0; i < session->collector_results->len; i++)
      add_note(notes, note_on_drops(session, i));
  return g_strv_builder_end(notes);
}
