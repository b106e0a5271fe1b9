#include "core/reader/image.h"

typedef struct {
  guint32 thread;
  TmThreadState idle;
  guint64 until; /* where its last slice ends, in nanoseconds */
  guint row;     /* of that, until the table is sorted */
} Track;

void tm_image_init_states(TmImage *image)
{
  image->state_tracks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  image->idle_tracks = g_hash_table_new(NULL, NULL);
}

static Track *track_of(TmImage *image, guint64 number)
{
  guint32 thread = tm_image_thread(image, number);
  Track *track = g_hash_table_lookup(image->state_tracks, GUINT_TO_POINTER(thread));
  if (track || thread == TM_NONE)
    return track;
  track = g_memdup2(&(Track){thread, .row = G_MAXUINT}, sizeof *track);
  g_hash_table_insert(image->state_tracks, GUINT_TO_POINTER(thread), track);
  return track;
}

static TmThreadState only_state(const TmStateTimes *times)
{
  TmThreadState found = TM_THREAD_UNKNOWN;
  int count = 0;
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++) {
    if (times->seconds[state] > 0) {
      found = state;
      count++;
    }
  }
  return count == 1 ? found : TM_THREAD_UNKNOWN;
}

/* Flushes cut a long stay into pieces. They are joined, except to a row that a snapshot has. */
static gboolean prolong(TmSession *session, const Track *track, const TmStateSlice *more)
{
  GArray *slices = session->slices[TM_SLICE_STATES];
  if (track->row < session->settled.slices[TM_SLICE_STATES] || track->row >= slices->len)
    return FALSE;
  TmStateSlice *last = tm_state_slice_at(slices, track->row);
  TmThreadState state = only_state(&more->times);
  if (!state || last->slice.end != more->slice.start || only_state(&last->times) != state)
    return FALSE;
  last->slice.end = more->slice.end;
  last->times.seconds[state] = (float)(last->slice.end - last->slice.start);
  return TRUE;
}

/* What came before belongs to another part of the recording. */
static void begin_at(TmStateSlice *slice, double time)
{
  double kept = (slice->slice.end - time) / (slice->slice.end - slice->slice.start);
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    slice->times.seconds[state] *= (float)kept;
  slice->slice.start = time;
}

/* A slice that goes back in time is damage. */
static void add_slice(TmImage *image, Track *track, guint64 start, guint64 length,
                      const TmStateTimes *times)
{
  if (start < track->until || start + length <= start)
    return;
  track->until = start + length;
  TmStateSlice slice = {{(double)start / 1e9, (double)track->until / 1e9, track->thread}, *times};
  if (slice.slice.end <= image->joined_at)
    return;
  if (slice.slice.start < image->joined_at)
    begin_at(&slice, image->joined_at);
  tm_image_reach(image, slice.slice.end);
  if (prolong(image->session, track, &slice))
    return;
  GArray *slices = image->session->slices[TM_SLICE_STATES];
  track->row = slices->len;
  g_array_append_val(slices, slice);
}

static gint compare_threads(gconstpointer a, gconstpointer b)
{
  guint32 left = ((const Track *)a)->thread, right = ((const Track *)b)->thread;
  return (left > right) - (left < right);
}

static void add_idle_slices(TmImage *image, guint64 start, guint64 length)
{
  g_autoptr(GList) tracks = g_list_sort(g_hash_table_get_keys(image->idle_tracks), compare_threads);
  for (const GList *link = tracks; link; link = link->next) {
    Track *track = link->data;
    TmStateTimes times = {0};
    times.seconds[track->idle] = (float)((double)length / 1e9);
    add_slice(image, track, start, length, &times);
  }
}

void tm_read_states(TmImage *image, TmFields fields)
{
  guint64 number = tm_take_number(&fields);
  guint64 start = tm_take_number(&fields);
  guint64 length = tm_take_number(&fields);
  if (number == 0)
    add_idle_slices(image, start, length);
  Track *track = track_of(image, number);
  if (!track)
    return;
  g_hash_table_remove(image->idle_tracks, track);

  double seconds[TM_N_THREAD_STATES];
  tm_take_state_seconds(&fields, length, seconds);
  TmStateTimes times;
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    times.seconds[state] = (float)seconds[state];
  add_slice(image, track, start, length, &times);
}

void tm_read_idle(TmImage *image, TmFields fields)
{
  Track *track = track_of(image, tm_take_number(&fields));
  if (!track)
    return;
  track->idle = tm_take_state(&fields);
  g_hash_table_add(image->idle_tracks, track);
}
