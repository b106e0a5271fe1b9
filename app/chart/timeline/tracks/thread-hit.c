/* What lies under a point in a row of threads, and states in words. */
#include "analysis/profile/stack-view.h"
#include "chart/timeline/tracks/thread-row.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

#define REACH 2 /* pixels */
#define LEAST_SHARE 0.0005
#define MOST_QUERY_CHARACTERS 240

TmStateSums tm_request_state_sums(const TmRequestSlice *request)
{
  TmStateSums sums;
  for (int state = 0; state < TM_N_THREAD_STATES; state++)
    sums.seconds[state] = request->times.seconds[state];
  return sums;
}

char *tm_describe_state_sums(const TmStateSums *sums)
{
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < G_N_ELEMENTS(TM_STACKED_STATES); i++) {
    double share = sums->seconds[TM_STACKED_STATES[i]] / tm_state_sums_total(sums);
    g_autofree char *percentage = tm_format_value(share, TM_UNIT_SHARE);
    if (share >= LEAST_SHARE)
      g_string_append_printf(text, "%s%s %s", text->len ? ", " : "",
                             tm_thread_state_title(TM_STACKED_STATES[i]), percentage);
  }
  return g_string_free(text, FALSE);
}

static void add_states(GArray *card, const TmStateSums *sums, TmUnit unit)
{
  double total = tm_state_sums_total(sums);
  for (guint i = 0; total > 1e-10 && i < G_N_ELEMENTS(TM_STACKED_STATES); i++) {
    TmThreadState state = TM_STACKED_STATES[i];
    double seconds = sums->seconds[state];
    if (seconds >= LEAST_SHARE * total)
      tm_card_add_colored(card, tm_thread_state_role(state), tm_thread_state_title(state),
                          unit == TM_UNIT_SHARE ? seconds / total : seconds, unit);
  }
}

static void add_thread_name(GArray *card, const TmSession *session, guint32 thread)
{
  g_autofree char *name = tm_session_thread_label(session, thread);
  tm_card_add_text(card, tm_printable_text(name));
}

static void add_query(GArray *card, const TmThreadIndex *index, const TmRequestSlice *request,
                      TmInterval near)
{
  const TmSession *session = index->session;
  TmSpan span = tm_thread_index_find(index, request->slice.thread, TM_THREAD_QUERIES, near.start);
  if (span.row == TM_NONE || span.start > near.end)
    return;
  const TmQuerySlice *query = tm_query_slice_at(session->slices[TM_SLICE_QUERY], span.row);
  if (!tm_request_is_within(session, query->request, request->id))
    return;
  g_autofree char *whole =
      tm_printable_text(tm_string_table_text(&session->strings, query->slice.label));
  g_autoptr(GString) text = g_string_new(whole);
  if (g_utf8_strlen(whole, -1) > MOST_QUERY_CHARACTERS)
    g_string_append(
        g_string_truncate(text, g_utf8_offset_to_pointer(whole, MOST_QUERY_CHARACTERS) - whole),
        "…");
  tm_card_add_colored(card, TM_COLOR_QUERY, _("This query"), query->slice.end - query->slice.start,
                      TM_UNIT_DURATION);
  tm_card_add_paragraph(card, text->str);
}

static void hit_request(const TmTimelineFrame *frame, guint32 row, TmInterval near, TmHit *hit)
{
  const TmSession *session = frame->timeline->session;
  const TmRequestSlice *request = tm_request_slice_at(session->slices[TM_SLICE_REQUEST], row);
  const TmSlice *slice = &request->slice;
  hit->focus = tm_focus_on(TM_FOCUS_REQUEST, row);
  tm_card_add_text(hit->card,
                   tm_printable_text(tm_string_table_text(&session->strings, slice->label)));
  add_thread_name(hit->card, session, slice->thread);
  if (slice->unfinished) {
    tm_card_add_paragraph(hit->card, _("Its start or its end was not seen."));
    return;
  }
  tm_card_add_figure(hit->card, TM_N_SERIES, _("Latency"), slice->end - slice->start,
                     TM_UNIT_DURATION);
  TmStateSums sums = tm_request_state_sums(request);
  add_states(hit->card, &sums, TM_UNIT_DURATION);
  if (request->n_queries > 0)
    tm_card_add_figure(hit->card, TM_N_SERIES, _("Queries"), request->n_queries, TM_UNIT_COUNT);
  if (tm_focus_equal(hit->focus, frame->view.focus))
    add_query(hit->card, frame->timeline->threads->index, request, near);
}

/* The request at the point, or else one within reach; TM_NONE if there is neither. */
static guint32 find_request(const TmThreadRow *row, guint level, double time, TmInterval near)
{
  const TmThreadLanes *lanes = row->frame->timeline->threads;
  TmSpan span = tm_thread_lane_find(lanes, row->lane, level, time);
  if (span.row == TM_NONE || span.start > time)
    span = tm_thread_lane_find(lanes, row->lane, level, near.start);
  return span.start <= near.end ? span.row : TM_NONE;
}

void tm_hit_thread_row(const TmThreadRow *row, double x, double y, TmHit *hit)
{
  const TmTimelineFrame *frame = row->frame;
  double time = tm_timeline_frame_time(frame, x);
  TmInterval near = {tm_timeline_frame_time(frame, x - REACH),
                     tm_timeline_frame_time(frame, x + REACH)};
  gboolean on_name = x < row->room.x;
  for (guint level = 0; !on_name && level < TM_N_REQUEST_LEVELS; level++) {
    TmRect place = row->levels[level];
    guint32 request = place.height > 0 && y >= place.y && y < place.y + place.height + 1
                          ? find_request(row, level, time, near)
                          : TM_NONE;
    if (request != TM_NONE) {
      hit_request(frame, request, near, hit);
      return;
    }
  }

  TmStateSums sums = tm_thread_lane_between(frame->timeline->threads, row->lane,
                                            on_name ? tm_timeline_frame_times(frame) : near);
  if (on_name && row->lane->threads->len > 1)
    tm_card_add_text(hit->card, tm_thread_row_name(row));
  else if (on_name || tm_state_sums_total(&sums) > 1e-10)
    add_thread_name(hit->card, frame->timeline->session,
                    tm_thread_lane_at(row->lane, time)->thread);
  add_states(hit->card, &sums, TM_UNIT_SHARE);
}
