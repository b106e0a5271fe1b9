#include "chart/timeline/tracks/thread-row.h"

#include "analysis/profile/stack-view.h"
#include "chart/batch.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

#define ROW_GAP 3
#define LEAST_STATES_HEIGHT 8
#define THIN_LEVEL_HEIGHT 4
#define COLUMN_WIDTH 2
#define LEAST_LABELLED_LINES 2.5 /* the width of a bar, in line heights */

const TmThreadState TM_STACKED_STATES[] = {TM_THREAD_RUNNING, TM_THREAD_DESCHEDULED,
                                           TM_THREAD_GC,      TM_THREAD_GVL,
                                           TM_THREAD_WAITING, TM_THREAD_BLOCKED};

TmInterval tm_thread_row_heights(const TmThreadLanes *lanes, double line_height)
{
  if (lanes->n_levels == 0)
    return (TmInterval){line_height, line_height + 2 * ROW_GAP};
  double rest = ROW_GAP + LEAST_STATES_HEIGHT;
  return (TmInterval){rest + line_height + (lanes->n_levels - 1) * THIN_LEVEL_HEIGHT,
                      rest + line_height * (lanes->n_levels + 0.3)};
}

/* The outermost requests always have room for their labels, and inner ones where it is spare. */
TmThreadRow tm_thread_row(const TmTrack *track, const TmTimelineFrame *frame, guint lane)
{
  TmThreadRow row = {frame, tm_thread_lane(frame->timeline->threads, lane), track->plot};
  row.room.height /= track->size.n_rows_shown;
  row.room.y += row.room.height * (lane - track->first_row);
  row.states = row.room;
  row.states.height -= ROW_GAP;

  guint n_levels = 0;
  while (n_levels < TM_N_REQUEST_LEVELS && row.lane->serving[n_levels]->len > 0)
    n_levels++;
  double line = floor(frame->line_height);
  gboolean is_roomy = row.states.height >= n_levels * line + LEAST_STATES_HEIGHT;
  for (guint level = 0; level < n_levels; level++) {
    double height = level == 0 || is_roomy ? line : THIN_LEVEL_HEIGHT;
    row.levels[level] = (TmRect){row.room.x, row.states.y, row.room.width, height - 1};
    row.states.y += height;
    row.states.height -= height;
  }
  return row;
}

char *tm_thread_row_name(const TmThreadRow *row)
{
  const TmTimeline *timeline = row->frame->timeline;
  guint count = row->lane->threads->len;
  guint32 first = tm_thread_lane_at(row->lane, -INFINITY)->thread;
  if (count > 1) {
    g_autofree char *number = tm_format_value(count, TM_UNIT_COUNT);
    return g_strdup_printf(ngettext("%s thread", "%s threads", count), number);
  }
  g_autofree char *name = tm_timeline_is_split(timeline)
                              ? tm_session_thread_label(timeline->session, first)
                              : g_strdup(tm_session_thread(timeline->session, first)->name);
  return tm_printable_text(name);
}

typedef struct {
  double bounds[G_N_ELEMENTS(TM_STACKED_STATES) + 1]; /* between states, in pixels from below */
} Column;

static GArray *stack_columns(const TmThreadRow *row)
{
  const TmThreadLanes *lanes = row->frame->timeline->threads;
  TmRect room = row->states;
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
  TmStateSums before =
      tm_thread_lane_sums(lanes, row->lane, tm_timeline_frame_time(row->frame, room.x));
  for (int x = COLUMN_WIDTH; x < room.width + COLUMN_WIDTH; x += COLUMN_WIDTH) {
    TmStateSums until =
        tm_thread_lane_sums(lanes, row->lane, tm_timeline_frame_time(row->frame, room.x + x));
    TmStateSums within = until;
    tm_state_sums_add(&within, &before, -1);
    before = until;
    double total = tm_state_sums_total(&within), below = 0;
    Column column = {0};
    for (guint i = 0; total > 1e-10 && i < G_N_ELEMENTS(TM_STACKED_STATES); i++) {
      below += within.seconds[TM_STACKED_STATES[i]];
      column.bounds[i + 1] = round(room.height * below / total);
    }
    g_array_append_val(columns, column);
  }
  return columns;
}

static void paint_states(const TmThreadRow *row, TmPainter *painter)
{
  TmRect room = row->states;
  g_autoptr(GArray) stacked = stack_columns(row);
  const Column *columns = (const Column *)stacked->data;
  for (guint i = 0; i < G_N_ELEMENTS(TM_STACKED_STATES); i++) {
    TmBatch batch;
    tm_batch_begin(&batch, painter,
                   painter->theme->roles[tm_thread_state_role(TM_STACKED_STATES[i])]);
    for (guint first = 0, end = 0; first < stacked->len; first = end) {
      double low = columns[first].bounds[i], high = columns[first].bounds[i + 1];
      while (end < stacked->len && columns[end].bounds[i] == low &&
             columns[end].bounds[i + 1] == high)
        end++;
      if (high > low)
        tm_batch_add(&batch, room.x + first * COLUMN_WIDTH, room.y + room.height - high,
                     MIN(end * COLUMN_WIDTH, room.width) - first * COLUMN_WIDTH, high - low);
    }
    tm_batch_end(&batch);
  }
}

/* Whole pixels within `room`, and at least one. */
static TmRect place_bar(const TmTimelineFrame *frame, TmRect room, double start, double end)
{
  double right = room.x + room.width;
  double from = floor(tm_timeline_frame_pixel(frame, start));
  double to = round(tm_timeline_frame_pixel(frame, end));
  from = CLAMP(from, room.x, right - 1);
  return (TmRect){from, room.y, CLAMP(to, from + 1, right) - from, room.height};
}

static void paint_label(TmPainter *painter, const TmSession *session, guint32 request, TmRect bar,
                        TmColor fill)
{
  if (bar.height < painter->line_height - 2 ||
      bar.width < LEAST_LABELLED_LINES * painter->line_height)
    return;
  guint32 label = tm_slice_at(session->slices[TM_SLICE_REQUEST], request)->label;
  g_autofree char *text = tm_printable_text(tm_string_table_text(&session->strings, label));
  TmColor color = tm_color_for_text_on(fill);
  tm_paint_text(painter, bar.x + 4, bar.y + bar.height / 2, text,
                (TmTextStyle){.color = &color, .max_width = bar.width - 8});
}

typedef struct {
  guint32 row;
  TmRect place;
} Bar;

/* At most one for each pixel: those that end within a pixel that is taken are passed over. */
static GArray *find_bars(const TmThreadRow *row, TmThreadList list, guint32 thread, TmRect room,
                         TmInterval times)
{
  const TmTimelineFrame *frame = row->frame;
  const TmThreadLanes *lanes = frame->timeline->threads;
  GArray *bars = g_array_new(FALSE, FALSE, sizeof(Bar));
  double last = MIN(times.end, tm_timeline_frame_time(frame, room.x + room.width));
  for (double x = room.x; x < room.x + room.width;) {
    double time = MAX(tm_timeline_frame_time(frame, x), times.start);
    TmSpan span = list == TM_THREAD_QUERIES ? tm_thread_index_find(lanes->index, thread, list, time)
                                            : tm_thread_lane_find(lanes, row->lane, list, time);
    if (span.row == TM_NONE || span.start > last)
      break;
    Bar bar = {span.row, place_bar(frame, room, span.start, span.end)};
    gboolean is_drawn = bars->len > 0 && g_array_index(bars, Bar, bars->len - 1).row == span.row;
    x = MAX(bar.place.x + bar.place.width, x + 1);
    bar.place.width -= bar.place.width > 3; /* to part it from the next */
    if (!is_drawn)
      g_array_append_val(bars, bar);
  }
  return bars;
}

static void paint_requests(const TmThreadRow *row, TmPainter *painter, guint level)
{
  g_autoptr(GArray) bars = find_bars(row, level, TM_NONE, row->levels[level], TM_ALL_TIME);
  gboolean steps_back =
      row->frame->view.focus.kind == TM_FOCUS_REQUEST && !painter->theme->high_contrast;
  TmColor fill =
      tm_theme_tint(painter->theme, painter->theme->roles[TM_COLOR_REQUEST], steps_back ? 0.7 : 1);
  TmBatch batch;
  tm_batch_begin(&batch, painter, fill);
  for (guint i = 0; i < bars->len; i++) {
    TmRect place = g_array_index(bars, Bar, i).place;
    tm_batch_add(&batch, place.x, place.y, place.width, place.height);
  }
  tm_batch_end(&batch);
  for (guint i = 0; i < bars->len; i++) {
    const Bar *bar = &g_array_index(bars, Bar, i);
    paint_label(painter, row->frame->timeline->session, bar->row, bar->place, fill);
  }
}

/* In full colour, and with its queries along the top of the states beneath it. */
static void paint_chosen(const TmThreadRow *row, TmPainter *painter, guint32 chosen)
{
  const TmTimelineFrame *frame = row->frame;
  const TmSession *session = frame->timeline->session;
  const TmThreadLanes *lanes = frame->timeline->threads;
  const TmRequestSlice *request = tm_request_slice_at(session->slices[TM_SLICE_REQUEST], chosen);
  TmInterval times = {request->slice.start, request->slice.end};
  if (tm_thread_lane(lanes, lanes->lane_of[request->slice.thread]) != row->lane ||
      times.end < tm_timeline_frame_time(frame, row->room.x) ||
      times.start > tm_timeline_frame_time(frame, row->room.x + row->room.width))
    return;
  TmRect level = row->levels[tm_thread_index_level(lanes->index, chosen)];
  TmRect bar = place_bar(frame, level, times.start, times.end);
  TmColor fill = painter->theme->roles[TM_COLOR_REQUEST];
  tm_paint_rect(painter, bar, fill);
  paint_label(painter, session, chosen, bar, fill);

  TmRect strip = {level.x, row->states.y - 3, level.width, 6};
  g_autoptr(GArray) queries =
      find_bars(row, TM_THREAD_QUERIES, request->slice.thread, strip, times);
  for (guint i = 0; i < queries->len; i++) {
    const Bar *query = &g_array_index(queries, Bar, i);
    if (tm_request_is_within(
            session, tm_query_slice_at(session->slices[TM_SLICE_QUERY], query->row)->request,
            request->id))
      tm_paint_rect(painter, query->place, painter->theme->roles[TM_COLOR_QUERY]);
  }
  cairo_rectangle(painter->cr, bar.x - 1, bar.y - 1, bar.width + 2,
                  row->states.y + row->states.height - bar.y + 2);
  tm_paint_stroke(painter, painter->theme->text, 2);
}

/* A pool's threads differ only at the end of their names, so it is the start that is cut. */
static void paint_name(const TmThreadRow *row, TmPainter *painter)
{
  g_autofree char *name = tm_thread_row_name(row);
  double room = row->room.x - row->frame->area.x - 16;
  double width = tm_text_width(painter, name, FALSE);
  glong length = g_utf8_strlen(name, -1);
  glong kept = (glong)((double)length * (room - 1.5 * painter->line_height) / width);
  g_autofree char *shown =
      width <= room ? g_strdup(name)
                    : g_strconcat("…", g_utf8_offset_to_pointer(name, length - MAX(kept, 0)), NULL);
  tm_paint_text(painter, row->room.x - 8, row->room.y + (row->room.height - ROW_GAP) / 2, shown,
                (TmTextStyle){TM_ALIGN_RIGHT, .max_width = room});
}

void tm_paint_thread_row(const TmThreadRow *row, TmPainter *painter)
{
  const TmTimelineFrame *frame = row->frame;
  paint_name(row, painter);
  paint_states(row, painter);
  for (guint level = 0; level < TM_N_REQUEST_LEVELS; level++)
    if (row->levels[level].height > 0)
      paint_requests(row, painter, level);
  guint32 chosen = tm_focus_id(frame->view.focus, TM_FOCUS_REQUEST);
  const GArray *requests = frame->timeline->session->slices[TM_SLICE_REQUEST];
  if (chosen != TM_NONE &&
      frame->timeline->threads->lane_of[tm_slice_at(requests, chosen)->thread] != TM_NONE)
    paint_chosen(row, painter, chosen);
}
