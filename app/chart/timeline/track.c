#include "chart/timeline/track.h"

#include "chart/timeline/wording.h"

/* From the top down. Each is defined in tracks/. */
#define TRACK_KINDS(ROW)  \
  ROW(TM_HOSTS_TRACK)     \
  ROW(TM_TIMES_TRACK)     \
  ROW(TM_WALL_TRACK)      \
  ROW(TM_CPU_TRACK)       \
  ROW(TM_MARK_TRACK)      \
  ROW(TM_SWEEP_TRACK)     \
  ROW(TM_COMPACT_TRACK)   \
  ROW(TM_PAUSE_TRACK)     \
  ROW(TM_HEAP_TRACK)      \
  ROW(TM_RSS_TRACK)       \
  ROW(TM_STATE_TRACK)     \
  ROW(TM_PROCESSES_TRACK) \
  ROW(TM_THREADS_TRACK)

#define DECLARE(kind) extern const TmTrackKind kind;
#define POINT_TO(kind) &kind,
TRACK_KINDS(DECLARE)
static const TmTrackKind *const KINDS[] = {TRACK_KINDS(POINT_TO)};
G_STATIC_ASSERT(G_N_ELEMENTS(KINDS) <= TM_MAX_TRACK_KINDS);

void tm_hit_clear(TmHit *hit)
{
  g_clear_pointer(&hit->card, g_array_unref);
}

static void clear_track(gpointer data)
{
  TmTrack *track = data;
  if (track->data)
    track->kind->free_data(track->data);
}

static gconstpointer find_data(const TmTimeline *timeline, const TmTrackKind *kind)
{
  for (guint i = 0; timeline && i < timeline->tracks->len; i++)
    if (g_array_index(timeline->tracks, TmTrack, i).kind == kind)
      return g_array_index(timeline->tracks, TmTrack, i).data;
  return NULL;
}

GArray *tm_tracks_new(const TmTimeline *timeline, const TmTimeline *older)
{
  GArray *tracks = g_array_new(FALSE, FALSE, sizeof(TmTrack));
  g_array_set_clear_func(tracks, clear_track);
  for (guint i = 0; i < G_N_ELEMENTS(KINDS); i++) {
    if (!KINDS[i]->is_offered(KINDS[i], timeline))
      continue;
    TmTrack track = {KINDS[i], i};
    gconstpointer older_data = find_data(older, KINDS[i]);
    if (KINDS[i]->prepare)
      track.data = KINDS[i]->prepare(timeline, older_data ? older->session : NULL, older_data);
    g_array_append_val(tracks, track);
  }
  return tracks;
}

char *tm_tracks_describe(const TmTimeline *timeline, const TmTimelineView *view)
{
  g_autofree char *overall = tm_timeline_describe(timeline, view);
  GString *text = g_string_new(overall);
  for (guint i = 0; i < timeline->tracks->len; i++) {
    const TmTrack *track = &g_array_index(timeline->tracks, TmTrack, i);
    g_autofree char *words =
        track->kind->describe ? track->kind->describe(track, timeline, view) : NULL;
    if (words)
      g_string_append_printf(text, " %s", words);
  }
  return g_string_free(text, FALSE);
}
