/* What the flight recorder asks of the streams that have not ended. */
#include "launch/chunks/state.h"

static gint compare_streams(gconstpointer a, gconstpointer b)
{
  return ((const TmStream *)a)->number < ((const TmStream *)b)->number ? -1 : 1;
}

GList *tm_chunks_list_live(const TmChunks *chunks)
{
  GList *live = NULL;
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, chunks->streams);
  for (gpointer stream; g_hash_table_iter_next(&iter, &stream, NULL);)
    if (((const TmStream *)stream)->definitions)
      live = g_list_prepend(live, stream);
  return g_list_sort(live, compare_streams);
}

guint64 tm_chunks_find_open_start(const TmChunks *chunks, guint64 since)
{
  guint64 earliest = G_MAXUINT64;
  g_autoptr(GList) streams = tm_chunks_list_live(chunks);
  for (const GList *link = streams; link; link = link->next) {
    guint64 start = tm_standing_find_open_start(((const TmStream *)link->data)->standing, since);
    earliest = MIN(earliest, start);
  }
  return earliest;
}

void tm_chunks_list_running(const TmChunks *chunks, GByteArray *frames)
{
  static const guint8 ending = TM_ENDING_STILL_RUNNING;
  g_autoptr(GByteArray) payload = g_byte_array_new();
  g_autoptr(GList) streams = tm_chunks_list_live(chunks);
  for (const GList *link = streams; link; link = link->next) {
    tm_append_number(g_byte_array_set_size(payload, 0), ((const TmStream *)link->data)->number);
    tm_append_record(payload, TM_RECORD_ENDING, (TmFields){&ending, &ending + 1});
    tm_append_frame(frames, TM_FRAME_RECORDS, payload);
  }
}
