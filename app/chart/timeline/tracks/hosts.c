/* A lane for each host of a merged session, with the GCs of all its processes. */
#include "core/hosts.h"
#include "analysis/gc-gaps.h"
#include "analysis/gc-wording.h"
#include "chart/timeline/tracks/gc-hit.h"
#include "chart/timeline/tracks/lane.h"

#include <glib/gi18n.h>

/* The width of the names, in line heights. */
#define LEAST_NAME_LINES 4
#define MOST_NAME_LINES 14
#define NAME_MARGINS 20
#define SPOKEN_HOSTS 10

typedef struct {
  TmGcIndex index;
  GArray *gaps; /* TmInterval */
} Lane;

static const Lane *lane_of(const TmTrack *track, guint host)
{
  return &g_array_index((GArray *)track->data, Lane, host);
}

static void clear_lane(gpointer data)
{
  Lane *lane = data;
  tm_gc_index_clear(&lane->index);
  g_array_unref(lane->gaps);
}

static GArray *unite_gaps(const TmSession *session, const GArray *all, guint host)
{
  g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(TmGcGap));
  for (guint i = 0; i < all->len; i++)
    if (tm_session_process(session, g_array_index(all, TmGcGap, i).process)->host == host)
      g_array_append_val(own, g_array_index(all, TmGcGap, i));
  return tm_gc_gaps_unite(own, TM_NONE);
}

static gpointer prepare(const TmTimeline *timeline, const TmSession *older, gconstpointer unused)
{
  const TmSession *session = timeline->session;
  g_autoptr(GArray) gaps = tm_gc_gaps_find(session);
  GArray *lanes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Lane)), session->hosts->len);
  g_array_set_clear_func(lanes, clear_lane);
  for (guint i = 0; i < lanes->len; i++) {
    tm_gc_index_init(&g_array_index(lanes, Lane, i).index, &timeline->plotted, NULL, 0);
    g_array_index(lanes, Lane, i).gaps = unite_gaps(session, gaps, i);
  }
  for (guint32 position = 0; position < timeline->index.length; position++) {
    guint32 row = tm_gc_index_row(&timeline->index, position);
    guint32 host = tm_session_process(session, session->gcs.rows[row].process)->host;
    tm_gc_index_append(&g_array_index(lanes, Lane, host).index, row);
  }
  return lanes;
}

static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  const TmSession *session = frame->timeline->session;
  double widest = 0;
  for (guint i = 0; i < session->hosts->len; i++)
    widest = MAX(widest, tm_text_width(painter, tm_session_host(session, i)->name, FALSE));
  double line = painter->line_height;
  double most = MAX(MIN(MOST_NAME_LINES * line, frame->area.width / 3), LEAST_NAME_LINES * line);
  return tm_lanes_measure(frame, painter, session->hosts->len, tm_lanes_share(frame, TRUE),
                          ceil(CLAMP(widest + NAME_MARGINS, LEAST_NAME_LINES * line, most)));
}

static GArray *find_shades(const TmTrack *track, const TmTimelineFrame *frame, guint row)
{
  const TmHost *host = tm_session_host(frame->timeline->session, row);
  return tm_shades_find_among(frame->timeline, &frame->x, frame->view.by_number,
                              2 * TM_LANE_COLUMN_WIDTH, host->first_process, host->n_processes,
                              lane_of(track, row)->gaps);
}

/* Where each host is one process, there is no track of processes to show their states. */
static const TmStateBand *band_of(const TmTimeline *timeline, const TmHost *host)
{
  return host->n_processes == 1 && !tm_timeline_lists_processes(timeline)
             ? tm_lane_band(timeline, host->first_process)
             : NULL;
}

static void paint(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  g_auto(TmBandPainter) bands;
  tm_band_painter_init(&bands, frame, painter, TM_LANE_COLUMN_WIDTH);
  for (guint i = 0; i < track->size.n_rows_shown; i++) {
    guint row = track->first_row + i;
    const TmHost *host = tm_session_host(frame->timeline->session, row);
    g_autoptr(GArray) shades = find_shades(track, frame, row);
    TmLaneContent lane = {host->name, &lane_of(track, row)->index, shades,
                          band_of(frame->timeline, host)};
    tm_paint_lane(&bands, &lane, tm_lane_room(track, i));
  }
  tm_paint_band_key(&bands, tm_paint_rows_title(track, frame, painter, _("Hosts")));
}

static char *describe_times(const TmSession *session, const TmHost *host)
{
  g_autofree char *start = tm_format_moment(session->started_at, host->times.start);
  g_autofree char *length = tm_format_value(host->times.end - host->times.start, TM_UNIT_DURATION);
  return g_strdup_printf(_("Recorded from %s, for %s"), start, length);
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  const TmSession *session = frame->timeline->session;
  guint32 row = tm_lane_at(track, y);
  if (row == TM_NONE)
    return;
  const TmHost *host = tm_session_host(session, row);
  const TmGcIndex *index = &lane_of(track, row)->index;
  if (x >= track->plot.x)
    tm_hit_gc_in_lane(hit, &frame->bars, &(TmLane){host->first_process, index}, x);
  if (hit->card->len == 0) {
    tm_card_add_text(hit->card, g_strdup(host->name));
    tm_card_add_text(hit->card, describe_times(session, host));
    tm_card_add_text(hit->card, tm_gc_count_describe(index->length));
  }
  if (x < track->plot.x) {
    hit->times = host->times;
    tm_card_add_text(hit->card, g_strdup(_("Click to zoom to this host’s time")));
    return;
  }
  if (band_of(frame->timeline, host))
    tm_hit_band(hit, frame, band_of(frame->timeline, host), x);
  g_autoptr(GArray) shades = find_shades(track, frame, row);
  tm_card_add_shade(hit->card, shades, x);
}

/* Of many hosts, those from the first row in view on. */
static char *describe(const TmTrack *track, const TmTimeline *timeline, const TmTimelineView *view)
{
  const TmSession *session = timeline->session;
  g_autofree char *all = tm_format_value(session->hosts->len, TM_UNIT_COUNT);
  g_autofree char *from = tm_format_moment(
      session->started_at, tm_timeline_time_at(timeline, view->by_number, view->range.start));
  GString *text = g_string_new(NULL);
  g_string_printf(text, _("Hosts: %s. The view begins at %s."), all, from);
  guint first = session->hosts->len > SPOKEN_HOSTS ? view->first_rows[track->place] : 0;
  for (guint i = first; i < MIN(first + SPOKEN_HOSTS, session->hosts->len); i++) {
    guint32 count = 0;
    TmExtremes extremes = tm_gc_index_extremes_between(
        &lane_of(track, i)->index, tm_timeline_xs(timeline, view->by_number), view->range, &count);
    g_autofree char *gcs = tm_gc_count_describe(count);
    g_autofree char *longest = tm_format_value(extremes.height, TM_UNIT_DURATION);
    const char *name = tm_session_host(session, i)->name;
    g_string_append_c(text, ' ');
    if (extremes.tallest == TM_NONE)
      g_string_append_printf(text, _("%s: %s in view."), name, gcs);
    else
      g_string_append_printf(text, _("%s: %s in view, the longest %s."), name, gcs, longest);
  }
  return g_string_free(text, FALSE);
}

static gboolean is_offered(const TmTrackKind *kind, const TmTimeline *timeline)
{
  return tm_timeline_lists_hosts(timeline);
}

const TmTrackKind TM_HOSTS_TRACK = {
    .is_offered = is_offered,
    .measure = measure,
    .paint = paint,
    .hit = find_hit,
    .describe = describe,
    .prepare = prepare,
    .free_data = (GDestroyNotify)g_array_unref,
};
