/* A row for each thread, with its states and its requests. */
#include "analysis/profile/choice-notes.h"
#include "chart/timeline/tracks/thread-row.h"

#include <glib/gi18n.h>

#define SCROLLED_SHARE 0.55 /* of the height, so that GCs stay in view above the rows */
#define NAME_LINES 8        /* the width of a thread's name, in line heights */
#define KEY_SIZE 10

static gboolean is_offered(const TmTrackKind *kind, const TmTimeline *timeline)
{
  return timeline->threads && timeline->threads->lanes->len > 0;
}

static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  const TmThreadLanes *lanes = frame->timeline->threads;
  guint total = lanes->lanes->len;
  TmInterval useful = tm_thread_row_heights(lanes, floor(painter->line_height));
  double room =
      frame->area.height * (frame->view.scrolls ? SCROLLED_SHARE : frame->view.rows_share);
  if (tm_timeline_is_split(frame->timeline) && !frame->view.scrolls)
    room /= 2; /* the processes have rows too */
  double height = floor(CLAMP(room / total, useful.start, useful.end));
  guint shown = (guint)MIN(MAX(room / height, 2), total);
  return (TmTrackSize){shown * height, 0,     NAME_LINES * painter->line_height,
                       total,          shown, .yields = TRUE};
}

static void paint_key_item(TmPainter *painter, TmRect *room, TmColorRole role, const char *label)
{
  double width = KEY_SIZE + 5 + tm_text_width(painter, label, FALSE);
  double y = room->y + room->height / 2;
  if (width > room->width)
    return;
  tm_paint_rect(painter, (TmRect){room->x, round(y) - KEY_SIZE / 2, KEY_SIZE, KEY_SIZE},
                painter->theme->roles[role]);
  tm_paint_text(painter, room->x + KEY_SIZE + 5, y, label,
                (TmTextStyle){.color = &painter->theme->dim_text});
  room->x += width + 12;
  room->width -= width + 12;
}

/* Where not all fit, the rarest states give way. */
static void paint_key(const TmTimelineFrame *frame, TmPainter *painter, TmRect room)
{
  const TmTimeline *timeline = frame->timeline;
  TmStateSums left = timeline->threads->total;
  left.seconds[TM_THREAD_UNKNOWN] = 0;
  for (;;) {
    TmThreadState most = TM_THREAD_UNKNOWN;
    for (guint i = 0; i < G_N_ELEMENTS(TM_STACKED_STATES); i++)
      if (left.seconds[TM_STACKED_STATES[i]] > left.seconds[most])
        most = TM_STACKED_STATES[i];
    if (most == TM_THREAD_UNKNOWN)
      break;
    paint_key_item(painter, &room, tm_thread_state_role(most), tm_thread_state_title(most));
    left.seconds[most] = 0;
  }
  if (frame->view.focus.kind == TM_FOCUS_REQUEST && timeline->session->slices[TM_SLICE_QUERY]->len)
    paint_key_item(painter, &room, TM_COLOR_QUERY, _("Query"));
}

static void paint(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  for (guint i = 0; i < track->size.n_rows_shown; i++) {
    TmThreadRow row = tm_thread_row(track, frame, track->first_row + i);
    tm_paint_thread_row(&row, painter);
  }
  paint_key(frame, painter, tm_paint_rows_title(track, frame, painter, _("Threads")));
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  guint shown = (guint)((y - track->plot.y) / track->plot.height * track->size.n_rows_shown);
  if (shown >= track->size.n_rows_shown)
    return;
  TmThreadRow row = tm_thread_row(track, frame, track->first_row + shown);
  tm_hit_thread_row(&row, x, y, hit);
}

static const TmRequestSlice *request_of(const TmTimeline *timeline, TmFocus focus)
{
  return focus.kind == TM_FOCUS_REQUEST
             ? tm_request_slice_at(timeline->session->slices[TM_SLICE_REQUEST], focus.id)
             : NULL;
}

static guint32 find_row(const TmTimeline *timeline, TmFocus focus)
{
  const TmRequestSlice *request = request_of(timeline, focus);
  return request ? timeline->threads->lane_of[request->slice.thread] : TM_NONE;
}

static void describe_chosen(GString *text, const TmSession *session, const TmRequestSlice *request)
{
  g_autofree char *name =
      tm_describe_request_choice(session, &(TmRequestChoice){.id = request->id}, tm_format_value);
  TmStateSums sums = tm_request_state_sums(request);
  g_autofree char *states = tm_describe_state_sums(&sums);
  g_autofree char *whole = g_strconcat(name, *states ? ": " : "", states, NULL);
  g_string_append_printf(g_string_append_c(text, ' '), _("Chosen: %s."), whole);
}

static char *describe(const TmTrack *track, const TmTimeline *timeline, const TmTimelineView *view)
{
  const TmThreadLanes *lanes = timeline->threads;
  TmInterval times = {tm_timeline_time_at(timeline, view->by_number, view->range.start),
                      tm_timeline_time_at(timeline, view->by_number, view->range.end)};
  TmStateSums sums = {0};
  for (guint i = 0; i < lanes->lanes->len; i++) {
    TmStateSums own = tm_thread_lane_between(lanes, tm_thread_lane(lanes, i), times);
    tm_state_sums_add(&sums, &own, 1);
  }
  g_autofree char *count = tm_format_value(lanes->n_threads, TM_UNIT_COUNT);
  g_autofree char *states = tm_describe_state_sums(&sums);
  GString *text = g_string_new(NULL);
  g_string_printf(text, _("Threads drawn: %s."), count);
  if (*states)
    g_string_append_printf(g_string_append_c(text, ' '), _("Their time in view: %s."), states);
  if (request_of(timeline, view->focus))
    describe_chosen(text, timeline->session, request_of(timeline, view->focus));
  return g_string_free(text, FALSE);
}

const TmTrackKind TM_THREADS_TRACK = {
    .is_offered = is_offered,
    .measure = measure,
    .paint = paint,
    .hit = find_hit,
    .describe = describe,
    .find_row = find_row,
};
