#include "import/gc/explain.h"

#include "core/units.h"

#include <glib/gi18n.h>

static const char *const SOURCE_NAMES[TM_N_SOURCES] = {
    [TM_SOURCE_JSON] = N_("GC::Profiler.raw_data as JSON"),
    [TM_SOURCE_INSPECT] = N_("GC::Profiler.raw_data as Ruby prints it"),
    [TM_SOURCE_YAML] = N_("GC::Profiler.raw_data as YAML"),
    [TM_SOURCE_MARSHAL] = N_("GC::Profiler.raw_data as Marshal"),
    [TM_SOURCE_CSV] = N_("GC::Profiler.raw_data as CSV"),
    [TM_SOURCE_REPORT] = N_("GC::Profiler report"),
    [TM_SOURCE_JRUBY_REPORT] = N_("JRuby’s GC::Profiler report"),
};

static gboolean has_source(const TmGcNotes *notes, TmGcSource source)
{
  return (notes->sources & (1u << source)) != 0;
}

static char *name_sources(const TmGcNotes *notes)
{
  GString *names = g_string_new(NULL);
  for (int source = 0; source < TM_N_SOURCES; source++)
    if (has_source(notes, source))
      g_string_append_printf(names, "%s%s", names->len ? ", " : "", _(SOURCE_NAMES[source]));
  return g_string_free(names, FALSE);
}

static void explain_losses(TmSession *session, const TmGcNotes *notes)
{
  gulong cut = notes->cut_records.count, damaged = notes->damaged_records.count;
  gulong missing = notes->missing_rows;
  g_autofree char *shown_cut = tm_format_value(cut, TM_UNIT_COUNT);
  g_autofree char *shown_damaged = tm_format_value(damaged, TM_UNIT_COUNT);
  g_autofree char *shown_missing = tm_format_value(missing, TM_UNIT_COUNT);
  if (cut)
    tm_session_warn(session,
                    ngettext("%s record is cut short and was left out (line %lu).",
                             "%s records are cut short and were left out (first on line %lu).",
                             cut),
                    shown_cut, (gulong)notes->cut_records.line);
  else if (notes->ends_early)
    tm_session_warn(session,
                    _("The data is cut short: GCs after the last whole record are missing."));
  if (notes->doubtful_line)
    tm_session_warn(session,
                    _("Line %lu may be cut short: it has no line end, and its last value "
                      "is shorter than any above it. It was counted as it stands."),
                    (gulong)notes->doubtful_line);
  if (damaged && notes->damaged_records.line)
    tm_session_warn(
        session,
        ngettext("%s record has an unreadable value and was skipped (line %lu).",
                 "%s records have unreadable values and were skipped (first on line %lu).",
                 damaged),
        shown_damaged, (gulong)notes->damaged_records.line);
  else if (damaged)
    tm_session_warn(session,
                    ngettext("%s record has an unreadable value and was skipped.",
                             "%s records have unreadable values and were skipped.", damaged),
                    shown_damaged);
  if (notes->elisions.count)
    tm_session_warn(session, _("Records elided by “...” on line %lu are missing."),
                    (gulong)notes->elisions.line);
  if (missing)
    tm_session_warn(session,
                    ngettext("Going by the report’s indexes, %s row is missing.",
                             "Going by the report’s indexes, %s rows are missing.", missing),
                    shown_missing);
  session->complete = !(cut || damaged || missing || notes->ends_early || notes->elisions.count);
}

/* Ruby numbers its records from 0. A forked child goes on from its parent's numbers. */
static double count_lost_records(const TmSession *session)
{
  const TmGcTable *gcs = &session->gcs;
  g_autofree double *next = g_new0(double, session->processes->len);
  double lost = 0, lowest = INFINITY;
  for (guint32 row = 0; gcs->columns[TM_GC_SEQUENCE] && row < gcs->length; row++) {
    double sequence = tm_gc_table_get(gcs, row, TM_GC_SEQUENCE);
    double *expected = &next[gcs->rows[row].process];
    if (*expected > 0 && sequence > *expected)
      lost += sequence - *expected;
    *expected = fmax(*expected, sequence + 1);
    lowest = fmin(lowest, sequence);
  }
  return lost + (isfinite(lowest) ? lowest : 0);
}

static void explain_merging(TmSession *session, const TmGcNotes *notes)
{
  gulong lost = (gulong)fmin(count_lost_records(session), G_MAXUINT32);
  gulong repeats = notes->repeats, lines = notes->other_lines, unfinished = 0;
  for (guint32 row = 0; row < session->gcs.length; row++)
    unfinished += session->gcs.rows[row].unfinished;

  g_autofree char *shown_lost = tm_format_value(lost, TM_UNIT_COUNT);
  g_autofree char *shown_repeats = tm_format_value(repeats, TM_UNIT_COUNT);
  g_autofree char *shown_unfinished = tm_format_value(unfinished, TM_UNIT_COUNT);
  g_autofree char *shown_lines = tm_format_value(lines, TM_UNIT_COUNT);
  if (lost)
    tm_session_warn(
        session,
        ngettext(
            "Going by GC_SEQUENCE, %s record is missing: it was overwritten in Ruby’s ring buffer, "
            "cleared or not asked for. GC::Profiler.configure(max_records: nil) keeps all.",
            "Going by GC_SEQUENCE, %s records are missing: they were overwritten in Ruby’s ring "
            "buffer, cleared or not asked for. GC::Profiler.configure(max_records: nil) keeps all.",
            lost),
        shown_lost);
  if (repeats)
    tm_session_warn(session,
                    ngettext("%s repeated record was merged: each GC counts once.",
                             "%s repeated records were merged: each GC counts once.", repeats),
                    shown_repeats);
  if (unfinished)
    tm_session_warn(session,
                    ngettext("%s GC was unfinished when saved: its heap figures are unavailable "
                             "and its time may be too low.",
                             "%s GCs were unfinished when saved: their heap figures are "
                             "unavailable and their times may be too low.",
                             unfinished),
                    shown_unfinished);
  if (lines)
    tm_session_warn(session,
                    ngettext("%s line of other text was skipped.",
                             "%s lines of other text were skipped.", lines),
                    shown_lines);
  if (notes->unordered)
    tm_session_warn(session, _("The records are not in time order, so they are shown as one "
                               "process, although they may come from several."));
}

static void explain_figures(TmSession *session, const TmGcNotes *notes)
{
  const TmGcTable *gcs = &session->gcs;
  if (has_source(notes, TM_SOURCE_JRUBY_REPORT)) {
    tm_session_warn(session, _("JRuby reports elapsed time, not CPU time, and mislabels its units. "
                               "Its one duration is given as CPU time, in true milliseconds. It "
                               "has no mark or sweep times."));
  } else if (session->phases_are_cpu) {
    tm_session_warn(session, _("Mark and sweep are CPU time, from a Ruby built with "
                               "GC_PROFILE_MORE_DETAIL. For wall times, record the program: "
                               "tidemark-cli record -- ruby app.rb"));
  } else if (!gcs->columns[TM_GC_WALL] && !gcs->columns[TM_GC_PAUSE]) {
    tm_session_warn(session,
                    _("Wall, mark and sweep times are unavailable: up to Ruby 4.0, GC::Profiler "
                      "measures only CPU time, and misses most incremental marking. To get them, "
                      "record the program: tidemark-cli record -- ruby app.rb"));
    session->snippet = g_strdup("tidemark-cli record --mode gc -- ruby app.rb\n");
  }
  if (notes->sources == 1u << TM_SOURCE_REPORT)
    tm_session_warn(
        session, _("A text report does not say which GCs were major; GC::Profiler.raw_data does."));
}

static void explain_processes(TmSession *session, guint count)
{
  g_autofree char *shown = tm_format_value(count, TM_UNIT_COUNT);
  tm_session_warn(session,
                  ngettext("The clock jumps back, as after a fork or in another worker, so the "
                           "records are shown as %s process.",
                           "The clock jumps back, as after a fork or in another worker, so the "
                           "records are shown as %s processes.",
                           count),
                  shown);
}

void tm_explain_records(TmSession *session, const TmGcNotes *notes)
{
  session->format = name_sources(notes);
  explain_losses(session, notes);
  explain_merging(session, notes);
  if (notes->guessed_processes > 1)
    explain_processes(session, notes->guessed_processes);
  explain_figures(session, notes);
}
