#include "export/export.h"

#include "analysis/profile/choice-notes.h"
#include "analysis/profile/view-notes.h"
#include "core/error.h"
#include "core/hosts.h"
#include "core/output-file.h"
#include "export/charts.h"
#include "export/thread-events.h"
#include "export/writers.h"

#include <glib/gi18n.h>

const TmExportFormat TM_REPORT_FORMATS[] = {
    {"flat", N_("Flat Report"), N_("One line of text for each method"), ".flat.txt",
     TM_NEEDS_METHODS, tm_write_flat_report},
    {"graph", N_("Graph Report"), N_("Each method with its callers and callees, as text"),
     ".graph.txt", TM_NEEDS_METHODS, tm_write_graph_report},
    {"html", N_("HTML Report"), N_("One page with linked callers and callees, and the GC chart"),
     ".html", TM_NEEDS_METHODS, tm_write_html_report},
    {"json", N_("JSON Report"), N_("Methods, callers and callees in JRuby’s schema"),
     ".report.json", TM_NEEDS_METHODS, tm_write_json_report},
    {NULL},
};

const TmExportFormat TM_EXPORT_FORMATS[] = {
    {"raw-json", N_("GCs as JSON"), N_("With the keys and units of GC::Profiler.raw_data"),
     ".gc.json", TM_NEEDS_COLLECTIONS, tm_write_raw_json},
    {"raw-csv", N_("GCs as CSV"), N_("One row for each GC, for a spreadsheet"), ".gc.csv",
     TM_NEEDS_COLLECTIONS, tm_write_raw_csv},
    {"folded", N_("Folded Stacks"), N_("For flamegraph.pl and tools like it"), ".folded",
     TM_NEEDS_STACKS, tm_write_folded},
    {"speedscope", N_("speedscope"), N_("Each thread’s stacks and allocations"), ".speedscope.json",
     TM_NEEDS_STACKS, tm_write_speedscope},
    {"firefox", N_("Firefox Profiler"), N_("Each thread’s stacks, with GCs as markers"),
     ".firefox.json", TM_NEEDS_STACKS_OR_EVENTS, tm_write_firefox},
    {"chrome", N_("Chrome Trace"), N_("A timeline of stalls, calls and samples, for Perfetto"),
     ".trace.json", TM_NEEDS_EVENTS, tm_write_chrome},
    {"callgrind", N_("Callgrind"), N_("For KCachegrind and callgrind_annotate"), ".callgrind",
     TM_NEEDS_METHODS, tm_write_callgrind},
    {"pprof", N_("pprof"), N_("Time, calls and allocations for each stack"), ".pb.gz",
     TM_NEEDS_STACKS, tm_write_pprof},
    {NULL},
};

const TmExportFormat TM_CHART_FORMATS[] = {
    {"timeline-png", N_("Timeline as PNG"), N_("A picture, for a bug report or a chat"), ".png",
     TM_NEEDS_COLLECTIONS, tm_write_timeline},
    {"timeline-svg", N_("Timeline as SVG"), N_("A drawing that is sharp at any size"), ".svg",
     TM_NEEDS_COLLECTIONS, tm_write_timeline},
    {"timeline-pdf", N_("Timeline as PDF"), N_("One page, for printing"), ".pdf",
     TM_NEEDS_COLLECTIONS, tm_write_timeline},
    {"flame-png", N_("Flame Graph as PNG"), N_("A picture, for a bug report or a chat"),
     ".flame.png", TM_NEEDS_STACKS, tm_write_flame},
    {"flame-svg", N_("Flame Graph as SVG"), N_("A drawing that is sharp at any size"), ".flame.svg",
     TM_NEEDS_STACKS, tm_write_flame},
    {"flame-pdf", N_("Flame Graph as PDF"), N_("One page, for printing"), ".flame.pdf",
     TM_NEEDS_STACKS, tm_write_flame},
    {"memory-png", N_("Memory as PNG"), N_("A picture, for a bug report or a chat"), ".memory.png",
     TM_NEEDS_MEMORY, tm_write_memory},
    {"memory-svg", N_("Memory as SVG"), N_("A drawing that is sharp at any size"), ".memory.svg",
     TM_NEEDS_MEMORY, tm_write_memory},
    {"memory-pdf", N_("Memory as PDF"), N_("One page, for printing"), ".memory.pdf",
     TM_NEEDS_MEMORY, tm_write_memory},
    {NULL},
};

static const TmExportFormat *find_format(const TmExportFormat *format, const char *id)
{
  while (!g_str_equal(format->id, id))
    format++;
  return format;
}

const TmExportFormat *tm_export_format_like(TmMethodViewKind kind)
{
  if (kind == TM_VIEW_FLAME)
    return find_format(TM_CHART_FORMATS, "flame-png");
  return find_format(TM_REPORT_FORMATS, kind == TM_VIEW_FLAT ? "flat" : "graph");
}

static gboolean lacks(const char *reason, GError **error)
{
  g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE, reason);
  return FALSE;
}

static gboolean has_stacks(const TmSession *session)
{
  return session->profile == TM_PROFILE_SAMPLED || session->profile == TM_PROFILE_TRACED;
}

static gboolean has_timed_samples(const TmSession *session)
{
  return session->samples->len > 0 && session->weight_unit == TM_WEIGHT_SECONDS;
}

static gboolean has_events(const TmSession *session)
{
  return session->clock != TM_CLOCK_ORDER &&
         (session->has_gc_data || has_timed_samples(session) ||
          session->slices[TM_SLICE_CALL]->len > 0 || tm_has_thread_events(session));
}

static gboolean check_stacks(const TmSession *session, GError **error)
{
  if (session->profile == TM_PROFILE_PAIRS)
    return lacks(_("This format needs whole stacks, and this session has only pairs of caller "
                   "and callee."),
                 error);
  return tm_session_check_profile(session, error);
}

gboolean tm_export_check(const TmExportFormat *format, const TmSession *session, GError **error)
{
  if (tm_image_format_for_path(format->suffix) >= 0 && !tm_charts_check(error))
    return FALSE;
  switch (format->needs) {
  case TM_NEEDS_COLLECTIONS:
    return session->has_gc_data || lacks(_("This session has no GC data."), error);
  case TM_NEEDS_EVENTS:
    return has_events(session) ||
           lacks(_("This format needs timestamps, and this session has none."), error);
  case TM_NEEDS_STACKS_OR_EVENTS:
    return has_events(session) || check_stacks(session, error);
  case TM_NEEDS_STACKS:
    return check_stacks(session, error);
  case TM_NEEDS_MEMORY:
    return tm_charts_have_memory(session) ||
           lacks(_("This session has no readings of memory."), error);
  case TM_NEEDS_METHODS:
    break;
  }
  return tm_session_check_profile(session, error);
}

gboolean tm_export_uses_methods(const TmExportFormat *format, const TmSession *session)
{
  if (format->needs == TM_NEEDS_EVENTS)
    return has_timed_samples(session);
  if (format->needs == TM_NEEDS_STACKS_OR_EVENTS)
    return has_stacks(session);
  return tm_export_can_have_methods(format);
}

static void note_left_out(GPtrArray *notes, const TmExport *request)
{
  TmScope everything = request->scope;
  everything.all_collections = TRUE;
  g_autoptr(GArray) all = tm_scope_select(&everything, request->session);
  g_autoptr(GArray) kept = tm_scope_select(&request->scope, request->session);
  guint count = all->len - kept->len;
  g_autofree char *number = tm_format_value(count, TM_UNIT_COUNT);
  if (count > 0)
    g_ptr_array_add(
        notes,
        g_strdup_printf(
            ngettext("%s uncollected GC is left out: it started while collection was OFF.",
                     "%s uncollected GCs are left out: they started while collection was OFF.",
                     count),
            number));
}

char *tm_export_format_plainly(double value, TmUnit unit)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (unit == TM_UNIT_SHARE)
    return g_strconcat(g_ascii_formatd(digits, sizeof digits, "%.1f", 100 * value), "%", NULL);
  if (unit == TM_UNIT_INSTANT)
    return g_strconcat(g_ascii_formatd(digits, sizeof digits, "%.3f", value), " s", NULL);
  gboolean timed = unit == TM_UNIT_DURATION;
  g_ascii_formatd(digits, sizeof digits, timed && value < 100 ? "%.3g" : "%.0f", value);
  return g_strconcat(digits, timed ? " s" : "", NULL);
}

static GPtrArray *gather_notes(const TmSession *session, const TmStackView *view)
{
  GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < session->warnings->len; i++)
    g_ptr_array_add(notes, g_strdup(session->warnings->pdata[i]));
  if (view && view->shape.n_focuses > 0)
    g_ptr_array_add(notes, tm_describe_focus(view, tm_export_format_plainly));
  for (guint i = 0; view && i < view->notes->len; i++)
    g_ptr_array_add(notes, g_strdup(view->notes->pdata[i]));
  if (view && view->threads->len == 0)
    g_ptr_array_add(notes, g_strdup(tm_describe_emptiness(view)));
  return notes;
}

static gboolean note_choices(GPtrArray *notes, const TmStackView *view, TmProgress *progress,
                             GError **error)
{
  TmProgress unwatched = {progress ? progress->cancellable : NULL};
  char *holders = NULL;
  if (!tm_describe_view_holders(view, tm_export_format_plainly, &holders, &unwatched, error))
    return FALSE;
  char *sentences[] = {
      tm_describe_chosen_requests(view, tm_export_format_plainly),
      view->shape.state == TM_SHOW_ALL_STATES
          ? tm_describe_state_totals(view, tm_export_format_plainly)
          : g_strdup(tm_describe_state_choice(view->shape.state)),
      holders,
  };
  for (guint i = 0; i < G_N_ELEMENTS(sentences); i++)
    if (sentences[i])
      g_ptr_array_add(notes, sentences[i]);
  return TRUE;
}

static void note_misleading_name(GPtrArray *notes, const TmExportFormat *format, const char *path)
{
  int written = tm_image_format_for_path(format->suffix);
  int named = path ? tm_image_format_for_path(path) : -1;
  if (written < 0 || named < 0 || named == written)
    return;
  g_autofree char *held = g_ascii_strup(TM_IMAGE_FORMAT_IDS[written], -1);
  g_ptr_array_add(notes, g_strdup_printf(_("The file holds %s, although its name ends in “.%s”. "
                                           "Rename it, or choose the other format."),
                                         held, TM_IMAGE_FORMAT_IDS[named]));
}

static gboolean would_replace_source(const char *path, const TmExport *request)
{
  const TmSession *session = request->session;
  for (guint i = 0; tm_session_is_merged(session) && i < session->hosts->len; i++)
    if (tm_output_would_replace(path, tm_session_host(session, i)->path))
      return TRUE;
  return request->source_path && tm_output_would_replace(path, request->source_path);
}

GPtrArray *tm_export_write(const TmExportFormat *format, const TmExport *request, const char *path,
                           TmProgress *progress, GError **error)
{
  if (!tm_export_check(format, request->session, error))
    return NULL;
  if (path && would_replace_source(path, request)) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("The output would replace the session’s own file. Choose another name."));
    return NULL;
  }
  g_autoptr(TmOutputFile) output = tm_output_file_open(path, 0666, error);
  if (!output)
    return NULL;
  g_autoptr(TmStackView) view = NULL;
  if (tm_export_uses_methods(format, request->session)) {
    view = tm_stack_view_new_shaped(request->session, &request->scope, request->filters,
                                    &request->shape, progress, error);
    if (!view)
      return NULL;
  }
  g_autoptr(GPtrArray) notes = gather_notes(request->session, view);
  if (view && !note_choices(notes, view, progress, error))
    return NULL;
  if (tm_export_has_collections(format))
    note_left_out(notes, request);
  note_misleading_name(notes, format, path);
  TmExportJob job = {format, request, output->stream, view, notes, progress};
  if (!format->write(&job, error) || !tm_progress_update(progress, 1, error) ||
      !tm_output_file_commit(output, error))
    return NULL;
  return g_steal_pointer(&notes);
}
