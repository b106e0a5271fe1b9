#include "core/reader/image.h"

/* The latest word from this image on one collector. */
typedef struct {
  guint64 row;
  guint64 dropped, earlier_dropped;
  guint64 distance;
  char *nearest;
} Tally;

typedef struct {
  guint64 key;
  guint row; /* of its slice */
  TmSlice slice;
  gboolean is_counted;
  guint32 request; /* its id; 0 if it is none */
} OpenCall;

static void clear_tally(gpointer tally)
{
  g_free(((Tally *)tally)->nearest);
}

void tm_image_init_calls(TmImage *image)
{
  image->open_calls = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  image->tallies = g_array_new(FALSE, TRUE, sizeof(Tally));
  g_array_set_clear_func(image->tallies, clear_tally);
}

static TmCollectorResult *result_at(const TmSession *session, guint64 row)
{
  return row < session->collector_results->len && row <= G_MAXUINT16
             ? &g_array_index(session->collector_results, TmCollectorResult, row)
             : NULL;
}

/* NULL if there is no such collector. */
static Tally *tally_of(TmImage *image, guint64 row)
{
  if (!result_at(image->session, row))
    return NULL;
  for (guint i = 0; i < image->tallies->len; i++)
    if (g_array_index(image->tallies, Tally, i).row == row)
      return &g_array_index(image->tallies, Tally, i);
  Tally tally = {.row = row};
  g_array_append_val(image->tallies, tally);
  return &g_array_index(image->tallies, Tally, image->tallies->len - 1);
}

/* Returns its id, or 0 if the call is no request. Before calls had labels, it was the row's name.
 */
static guint32 put_request(TmImage *image, const TmSlice *call, guint64 flags, guint32 id,
                           gboolean has_ended, TmFields fields)
{
  if (!tm_call_is_request(flags) ||
      tm_settings_collector(image->session->settings, call->collector)->status != TM_STATUS_COLLECT)
    return 0;
  TmRequestSlice request = {*call, .id = id, .kind = TM_REQUEST_COLLECTOR};
  guint32 label = tm_image_text(image, tm_take_number(&fields));
  if (label != TM_NONE)
    request.slice.label = label;
  return tm_image_put_request(image, request, has_ended, fields);
}

static void read_call(TmImage *image, gboolean has_ended, TmFields *fields)
{
  GArray *calls = image->session->slices[TM_SLICE_CALL];
  TmSlice call = {.thread = tm_image_thread(image, tm_take_number(fields))};
  guint64 row = tm_take_number(fields);
  guint64 start = tm_take_number(fields);
  guint64 flags = tm_take_number(fields);
  TmCollectorResult *result = result_at(image->session, row);
  if (!result || call.thread == TM_NONE)
    return;
  call.collector = (guint16)row;
  call.label = result->label;
  call.start = (double)start / 1e9;
  call.end = call.start + tm_take_seconds(fields);
  call.unfinished = !has_ended || (flags & (TM_CALL_FLAG_END_UNKNOWN | TM_CALL_FLAG_UNCOUNTED));
  call.nested = (flags & TM_CALL_FLAG_NESTED) != 0;
  tm_image_admit_slice(image, &call);

  gboolean is_counted = !(flags & TM_CALL_FLAG_UNCOUNTED) && !image->is_restating;
  guint64 key = start ^ (guint64)call.thread << 48;
  gboolean may_be_open = has_ended ? (flags & TM_CALL_FLAG_OPENED) != 0 : image->is_restating;
  const OpenCall *open = may_be_open ? g_hash_table_lookup(image->open_calls, &key) : NULL;
  if (open && has_ended) {
    call.start = open->slice.start;
    put_request(image, &call, flags, open->request, TRUE, *fields);
    result->calls -= open->is_counted && !is_counted;
    *tm_slice_at(calls, open->row) = call;
    g_hash_table_remove(image->open_calls, &key);
  }
  if (open)
    return;
  guint32 request = put_request(image, &call, flags, 0, has_ended, *fields);
  if (!has_ended)
    g_hash_table_add(
        image->open_calls,
        g_memdup2(&(OpenCall){key, calls->len, call, is_counted, request}, sizeof(OpenCall)));
  tm_slices_add(calls, &call);
  result->matched = TRUE;
  result->calls += is_counted;
}

void tm_read_call_open(TmImage *image, TmFields fields)
{
  read_call(image, FALSE, &fields);
}

void tm_read_call(TmImage *image, TmFields fields)
{
  read_call(image, TRUE, &fields);
}

void tm_read_collector(TmImage *image, TmFields fields)
{
  Tally *tally = tally_of(image, tm_take_number(&fields));
  if (!tally)
    return;
  TmCollectorResult *result = result_at(image->session, tally->row);
  result->matched |= tm_take_number(&fields) != 0;
  guint64 dropped = tm_take_number(&fields);
  if (image->is_restating)
    tally->earlier_dropped = dropped;
  tally->dropped = dropped - MIN(dropped, tally->earlier_dropped);
  if (tally->dropped > 0)
    result->first_drop = fmin(result->first_drop, fmax(tm_take_seconds(&fields), image->joined_at));
}

void tm_read_nearest(TmImage *image, TmFields fields)
{
  Tally *tally = tally_of(image, tm_take_number(&fields));
  if (!tally)
    return;
  tally->distance = tm_take_number(&fields);
  g_free(tally->nearest);
  tally->nearest = tm_take_string(&fields);
}

static gboolean is_slice_of(const TmSlice *slice, const OpenCall *open)
{
  return slice->unfinished && slice->thread == open->slice.thread &&
         slice->collector == open->slice.collector && slice->nested == open->slice.nested;
}

static gint compare_rows(gconstpointer a, gconstpointer b)
{
  guint left = ((const OpenCall *)a)->row, right = ((const OpenCall *)b)->row;
  return (left > right) - (left < right);
}

/* Sorting keeps slices with one start in their order, and only joining gives many the same. */
void tm_image_find_calls(TmImage *image)
{
  GArray *calls = image->session->slices[TM_SLICE_CALL];
  guint settled = image->session->settled.slices[TM_SLICE_CALL];
  g_autoptr(GList) all = g_list_sort(g_hash_table_get_keys(image->open_calls), compare_rows);
  const OpenCall *previous = NULL;
  for (const GList *link = all; link; link = link->next) {
    OpenCall *open = link->data;
    guint row = previous && previous->slice.start == open->slice.start
                    ? MIN(previous->row + 1, settled - 1)
                    : tm_count_before(calls->data, g_array_get_element_size(calls), settled,
                                      open->slice.start);
    while (row + 1 < settled && !is_slice_of(tm_slice_at(calls, row), open))
      row++;
    open->row = row;
    previous = open;
  }
}

static gboolean began_in(gpointer key, gpointer open, gpointer data)
{
  const TmInterval *times = data;
  double start = ((const OpenCall *)open)->slice.start;
  return start >= times->start && start <= times->end;
}

gboolean tm_image_awaits_call(const TmImage *image, TmInterval times)
{
  return g_hash_table_find(image->open_calls, began_in, &times) != NULL;
}

static void add_dropped(TmImage *image, gint64 sign)
{
  for (guint i = 0; i < image->tallies->len; i++) {
    const Tally *tally = &g_array_index(image->tallies, Tally, i);
    TmCollectorResult *result = result_at(image->session, tally->row);
    result->dropped_calls += (guint64)sign * tally->dropped;
    result->calls += (guint64)sign * tally->dropped;
  }
}

void tm_image_publish_calls(TmImage *image)
{
  GHashTableIter iter;
  gpointer open;
  g_hash_table_iter_init(&iter, image->open_calls);
  while (g_hash_table_iter_next(&iter, &open, NULL))
    tm_slice_at(image->session->slices[TM_SLICE_CALL], ((OpenCall *)open)->row)->end =
        image->last_time;
  add_dropped(image, 1);
}

void tm_image_reopen_calls(TmImage *image)
{
  add_dropped(image, -1);
}

void tm_images_choose_nearest(GPtrArray *images, TmSession *session)
{
  g_autofree guint64 *distances = g_new0(guint64, session->collector_results->len);
  for (guint row = 0; row < session->collector_results->len; row++)
    g_clear_pointer(&g_array_index(session->collector_results, TmCollectorResult, row).nearest,
                    g_free);
  for (guint i = 0; i < images->len; i++) {
    const GArray *tallies = ((TmImage *)images->pdata[i])->tallies;
    for (guint t = 0; t < tallies->len; t++) {
      const Tally *tally = &g_array_index(tallies, Tally, t);
      TmCollectorResult *result = result_at(session, tally->row);
      if (result->matched || !tally->nearest ||
          (result->nearest && distances[tally->row] <= tally->distance))
        continue;
      g_free(result->nearest);
      result->nearest = g_strdup(tally->nearest);
      distances[tally->row] = tally->distance;
    }
  }
}
