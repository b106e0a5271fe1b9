/* One request: what happened in it, in order, and its figures. */
#include "analysis/common.h"
#include "analysis/latency/describe.h"
#include "analysis/latency/own-lines.h"
#include "analysis/latency/request-ids.h"
#include "analysis/latency/wording.h"
#include "analysis/profile/stack-view.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

#define MAX_EVENTS 100

/* A run of one query, or one GC's stalls. */
typedef struct {
  TmInterval times;
  double seconds;
  guint count;
  guint32 gc;            /* TM_NONE for queries */
  guint32 label, caller; /* of the first query */
} Event;

static void extend(Event *event, double start, double end)
{
  event->times = (TmInterval){event->count++ ? event->times.start : start, end};
  event->seconds += end - start;
}

/* Returns how many queries were kept. */
static guint add_queries(const TmSession *session, const TmRequestSlice *request, GArray *events)
{
  const GArray *queries = session->slices[TM_SLICE_QUERY];
  guint end = tm_count_until(queries, request->slice.end);
  guint count = 0;
  Event *run = NULL;
  for (guint i = tm_count_until(queries, nextafter(request->slice.start, -INFINITY)); i < end;
       i++) {
    const TmQuerySlice *query = tm_query_slice_at(queries, i);
    if (!tm_request_lies_in(session, query->request, request->id))
      continue;
    if (!run || run->label != query->slice.label) {
      Event event = {.gc = TM_NONE, .label = query->slice.label, .caller = query->caller};
      g_array_append_val(events, event);
      run = &g_array_index(events, Event, events->len - 1);
    }
    extend(run, query->slice.start, query->slice.end);
    count++;
  }
  return count;
}

/* Returns the seconds of all of them. */
static double add_stalls(const TmSession *session, const TmRequestSlice *request, GArray *events)
{
  const TmGcTable *gcs = &session->gcs;
  guint32 process = tm_request_process(session, request);
  guint32 end = tm_gc_table_find(gcs, request->slice.end);
  guint32 row = tm_gc_table_find(gcs, request->slice.start);
  double seconds = 0;
  /* The GC before may still be sweeping. */
  while (row > 0 && gcs->rows[--row].process != process)
    continue;
  for (; row < end; row++) {
    const TmGc *gc = &gcs->rows[row];
    Event event = {.gc = row};
    for (guint32 i = 0; gc->process == process && i < gc->n_stalls; i++) {
      const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
      double from = MAX(stall->start, request->slice.start);
      double to = MIN(stall->start + stall->duration, request->slice.end);
      if (from < to)
        extend(&event, from, to);
    }
    if (event.count > 0)
      g_array_append_val(events, event);
    seconds += event.seconds;
  }
  return seconds;
}

static gint compare_events(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const Event *)b)->times.start, ((const Event *)a)->times.start);
}

static void add_figure(TmBlock *table, const char *title, double value, TmUnit unit)
{
  tm_table_add_text(table, title);
  tm_table_add_value(table, value, unit);
}

static void describe_figures(const TmSession *session, guint32 row, double stalled, TmSheet *sheet)
{
  const TmRequestSlice *request = tm_request_at(session, row);
  g_autoptr(GArray) rows = g_array_append_val(g_array_new(FALSE, FALSE, sizeof row), row);
  TmStateDetail detail = tm_requests_detail(session, rows);
  TmRequestMean mean = tm_request_mean(session, NULL, detail, &row, 1);
  if (detail == TM_DETAIL_GC && session->has_gc_data) {
    mean.seconds[TM_THREAD_GC] = stalled;
    mean.seconds[TM_THREAD_UNKNOWN] = fmax(mean.latency - stalled, 0);
  }
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("The Whole Request"));
  TmBlock *table = tm_sheet_add_table(sheet, "lr", NULL);
  add_figure(table, _("Start"), request->slice.start, TM_UNIT_INSTANT);
  tm_table_add_text(table, _("Thread"));
  tm_table_take_text(table, tm_session_thread_label(session, request->slice.thread));
  add_figure(table, _("Latency"), request->slice.unfinished ? NAN : mean.latency, TM_UNIT_DURATION);
  if (request->slice.unfinished)
    return;
  for (guint i = 0; i < TM_N_THREAD_STATES; i++)
    if (!isnan(mean.seconds[TM_STATE_ORDER[i]]))
      add_figure(table, tm_thread_state_title(TM_STATE_ORDER[i]), mean.seconds[TM_STATE_ORDER[i]],
                 TM_UNIT_DURATION);
  add_figure(table, _("Allocations"), mean.allocations, TM_UNIT_COUNT);
  add_figure(table, _("Queries"), mean.queries, TM_UNIT_COUNT);
  if (mean.queries > 0)
    add_figure(table, _("Time in queries"), mean.query_time, TM_UNIT_DURATION);
}

static void introduce(const TmSession *session, const TmRequestSlice *request, TmSheet *sheet)
{
  g_autoptr(TmWords) words = tm_words_new();
  const char *label = tm_words_take(
      words, tm_printable_text(tm_string_table_text(&session->strings, request->slice.label)));
  const char *start = tm_words_value(words, request->slice.start, TM_UNIT_INSTANT);
  if (request->slice.unfinished)
    tm_sheet_add(sheet, TM_BLOCK_TEXT, _("%s, at %s, was not seen from start to end."), label,
                 start);
  else
    tm_sheet_add(sheet, TM_BLOCK_TEXT, _("%s, at %s, took %s."), label, start,
                 tm_words_time(words, tm_request_latency(request)));
}

static char *name_event(const TmSession *session, const Event *event, guint32 location)
{
  if (event->gc != TM_NONE) {
    TmAnswer major = session->gcs.rows[event->gc].major;
    return g_strdup(major == TM_YES ? _("Stalls of a major GC") : _("Stalls of a minor GC"));
  }
  g_autofree char *query = tm_shorten_query(session, event->label, TM_QUERY_WIDTH);
  g_autofree char *line = location == TM_NONE ? NULL : tm_name_line(session, location);
  return g_strjoin(" ← ", query, line, NULL);
}

static void describe_events(const TmSession *session, const TmRequestSlice *request,
                            const GArray *events, TmSheet *sheet)
{
  g_autoptr(TmOwnLines) callers = tm_own_lines_new(session, &session->triggers);
  const char *titles[] = {_("After"), _("Time"), _("Count"), _("Query or GC")};
  TmBlock *table = tm_sheet_add_table(sheet, "rrrw", titles);
  for (guint i = 0; i < MIN(events->len, MAX_EVENTS); i++) {
    const Event *event = &g_array_index(events, Event, i);
    tm_table_add_value(table, event->times.start - request->slice.start, TM_UNIT_DURATION);
    tm_table_add_value(table, event->seconds, TM_UNIT_DURATION);
    tm_table_add_value(table, event->count, TM_UNIT_COUNT);
    guint32 location =
        tm_own_line_in(callers, request, event->gc == TM_NONE ? event->caller : TM_NONE)->location;
    tm_table_take_text(table, name_event(session, event, location));
    tm_table_link_row(table, event->times.start, event->times.end);
  }
  if (events->len > MAX_EVENTS) {
    guint more = events->len - MAX_EVENTS;
    g_autofree char *count = tm_format_value(more, TM_UNIT_COUNT);
    tm_sheet_add(sheet, TM_BLOCK_NOTE,
                 ngettext("%s more row is not shown.", "%s more rows are not shown.", more), count);
  }
}

void tm_request_describe(const TmSession *session, guint32 row, TmSheet *sheet)
{
  const TmRequestSlice *request = tm_request_at(session, row);
  g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
  guint n_kept = add_queries(session, request, events);
  double stalled = add_stalls(session, request, events);
  g_array_sort(events, compare_events);

  introduce(session, request, sheet);
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Queries and GC Stalls"));
  if (events->len > 0)
    describe_events(session, request, events, sheet);
  if (n_kept < request->n_queries)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", _("Not all of its queries were kept."));
  else if (events->len == 0)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", _("None was recorded in this request."));
  describe_figures(session, row, stalled, sheet);
}
