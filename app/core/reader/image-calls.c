#include "core/reader/image.h"

/* The latest word from this image on one collector. */
typedef struct {
  guint64 row;
  guint64 dropped;
  guint64 distance;
  char *nearest;
} Tally;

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

static Tally *tally_of(TmImage *image, guint64 row)
{
  for (guint i = 0; i < image->tallies->len; i++)
    if (g_array_index(image->tallies, Tally, i).row == row)
      return &g_array_index(image->tallies, Tally, i);
  Tally tally = {.row = row};
  g_array_append_val(image->tallies, tally);
  return &g_array_index(image->tallies, Tally, image->tallies->len - 1);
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
  tm_image_reach(image, call.end);

  guint64 key = start ^ (guint64)call.thread << 48;
  gpointer index = NULL;
  if (has_ended && (flags & TM_CALL_FLAG_OPENED) &&
      g_hash_table_lookup_extended(image->open_calls, &key, NULL, &index)) {
    *tm_slice_at(calls, GPOINTER_TO_UINT(index)) = call;
    g_hash_table_remove(image->open_calls, &key);
    return;
  }
  if (!has_ended)
    g_hash_table_insert(image->open_calls, g_memdup2(&key, sizeof key),
                        GUINT_TO_POINTER(calls->len));
  tm_slices_add(calls, &call);
  result->matched = TRUE;
  result->calls += !(flags & TM_CALL_FLAG_UNCOUNTED);
}

void tm_image_read_calls(TmImage *image, TmRecordType type, TmFields *fields)
{
  if (type == TM_RECORD_CALL || type == TM_RECORD_CALL_OPEN) {
    read_call(image, type == TM_RECORD_CALL, fields);
    return;
  }
  guint64 row = tm_take_number(fields);
  TmCollectorResult *result = result_at(image->session, row);
  if (!result)
    return;
  Tally *tally = tally_of(image, row);
  if (type == TM_RECORD_NEAREST) {
    tally->distance = tm_take_number(fields);
    g_free(tally->nearest);
    tally->nearest = tm_take_string(fields);
  } else {
    result->matched |= tm_take_number(fields) != 0;
    tally->dropped = tm_take_number(fields);
    if (tally->dropped > 0)
      result->first_drop = fmin(result->first_drop, tm_take_seconds(fields));
  }
}

void tm_image_finish_calls(TmImage *image)
{
  GHashTableIter iter;
  gpointer index;
  g_hash_table_iter_init(&iter, image->open_calls);
  while (g_hash_table_iter_next(&iter, NULL, &index))
    tm_slice_at(image->session->slices[TM_SLICE_CALL], GPOINTER_TO_UINT(index))->end =
        image->last_time;

  for (guint i = 0; i < image->tallies->len; i++) {
    const Tally *tally = &g_array_index(image->tallies, Tally, i);
    TmCollectorResult *result = result_at(image->session, tally->row);
    result->dropped_calls += tally->dropped;
    result->calls += tally->dropped;
  }
}

void tm_images_choose_nearest(GPtrArray *images, TmSession *session)
{
  g_autofree guint64 *distances = g_new0(guint64, session->collector_results->len);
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
