/* Choosing a request on the chart, and going to it. */
#include "ui/pages/timeline/timeline-chart-private.h"

#define MARGIN 0.15 /* on each side of a request that is zoomed to, as a share of it */

static const GArray *requests_of(TmTimelineChart *self)
{
  return self->timeline->session->slices[TM_SLICE_REQUEST];
}

static gboolean is_of_process(TmTimelineChart *self, const TmSlice *request)
{
  guint32 process = self->timeline->scope.process;
  return process == TM_NONE ||
         process == tm_session_thread(self->timeline->session, request->thread)->process;
}

static TmInterval times_in_view(TmTimelineChart *self)
{
  const TmTimelineView *view = &self->view;
  return (TmInterval){tm_timeline_time_at(self->timeline, view->by_number, view->range.start),
                      tm_timeline_time_at(self->timeline, view->by_number, view->range.end)};
}

gboolean tm_timeline_chart_locate_request(TmTimelineChart *self, TmInterval *range)
{
  if (!self->timeline || self->view.focus.kind != TM_FOCUS_REQUEST)
    return FALSE;
  const TmSlice *request = tm_slice_at(requests_of(self), self->view.focus.id);
  double margin = MARGIN * (request->end - request->start);
  *range = tm_timeline_locate(self->timeline, self->view.by_number,
                              (TmInterval){request->start - margin, request->end + margin});
  return TRUE;
}

void tm_timeline_chart_reveal_request(TmTimelineChart *self)
{
  TmInterval place, view = self->view.range;
  if (!self->view.reveals_focus || !tm_timeline_chart_locate_request(self, &place))
    return;
  double width = view.end - view.start;
  if (place.end < view.start || place.start > view.end)
    tm_timeline_chart_show_range(
        self, (TmInterval){place.start - width / 3, place.start + 2 * width / 3});
}

void tm_timeline_chart_step_request(TmTimelineChart *self, int direction)
{
  const GArray *requests = requests_of(self);
  TmInterval times = times_in_view(self);
  gint64 row = (gint64)self->view.focus.id + direction;
  if (self->view.focus.kind != TM_FOCUS_REQUEST)
    row = direction > 0 ? tm_count_until(requests, nextafter(times.start, -INFINITY))
                        : (gint64)tm_count_until(requests, times.end) - 1;
  for (; row >= 0 && row < requests->len; row += direction) {
    if (is_of_process(self, tm_slice_at(requests, row))) {
      tm_timeline_chart_choose(self, tm_focus_on(TM_FOCUS_REQUEST, (guint32)row));
      return;
    }
  }
}

void tm_timeline_chart_choose_slowest(TmTimelineChart *self, int unused)
{
  const GArray *requests = requests_of(self);
  TmInterval times = times_in_view(self);
  guint32 slowest = TM_NONE;
  double most = 0;
  for (guint32 row = tm_count_until(requests, times.end); row-- > 0;) {
    const TmSlice *request = tm_slice_at(requests, row);
    if (request->end > times.start && request->end - request->start > most &&
        !request->unfinished && is_of_process(self, request)) {
      most = request->end - request->start;
      slowest = row;
    }
  }
  if (slowest != TM_NONE)
    tm_timeline_chart_choose(self, tm_focus_on(TM_FOCUS_REQUEST, slowest));
}
