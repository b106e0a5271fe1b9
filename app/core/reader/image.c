#include "core/reader/image.h"

#define READER(number, NAME, name, ...) [number] = tm_read_##name,
static void (*const READERS[256])(TmImage *image, TmFields fields) = {TM_RECORD_TYPES(READER)};

TmImage *tm_image_new(TmSession *session)
{
  TmImage *image = g_new0(TmImage, 1);
  image->session = session;
  image->process = tm_session_add_process(session);
  image->joined_at = -INFINITY;
  image->gc_row = TM_NONE;
  image->stalls = g_array_new(FALSE, FALSE, sizeof(TmStall));
  tm_numbering_init(&image->threads, sizeof(guint32));
  tm_image_init_stacks(image);
  tm_image_init_objects(image);
  tm_image_init_states(image);
  tm_image_init_calls(image);
  tm_image_init_requests(image);
  tm_image_process(image)->tuning = g_new0(char *, 1);
  tm_image_process(image)->library_dirs = g_new0(char *, 1);
  return image;
}

void tm_image_free(TmImage *image)
{
  tm_numbering_clear(&image->threads);
  tm_numbering_clear(&image->methods);
  tm_numbering_clear(&image->nodes);
  GArray *arrays[] = {image->stalls, image->running, image->earlier_running, image->tallies};
  for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  for (int i = 0; i < TM_N_NOTICES; i++)
    g_free(image->notice_texts[i]);
  g_array_unref(image->objects);
  g_hash_table_unref(image->early_deaths);
  g_clear_pointer(&image->begun_snapshots, g_array_unref);
  g_hash_table_unref(image->open_calls);
  g_hash_table_unref(image->texts);
  g_hash_table_unref(image->request_ids);
  g_hash_table_unref(image->open_requests);
  g_hash_table_unref(image->idle_tracks);
  g_hash_table_unref(image->state_tracks);
  g_free(image);
}

void tm_image_read(TmImage *image, TmFields records)
{
  TmRecordType type;
  TmFields fields;
  while (tm_take_record(&records, &type, &fields))
    if (READERS[type])
      READERS[type](image, fields);
}

void tm_image_read_definitions(TmImage *image, TmFields definitions)
{
  TmRecordType type;
  TmFields fields;
  while ((image->restated_number = tm_take_number(&definitions)) > 0 &&
         tm_take_record(&definitions, &type, &fields)) {
    const TmNumbering *numbering = type == TM_RECORD_THREAD   ? &image->threads
                                   : type == TM_RECORD_METHOD ? &image->methods
                                   : type == TM_RECORD_NODE   ? &image->nodes
                                                              : NULL;
    if (numbering ? tm_numbering_lacks(numbering, image->restated_number) : type == TM_RECORD_TEXT)
      READERS[type](image, fields);
  }
  image->restated_number = 0;
}

void tm_image_join(TmImage *image, double time, const TmImageCounts *counts, TmFields facts)
{
  image->joined_at = time;
  tm_numbering_restart(&image->threads, counts->threads);
  image->is_restating = TRUE;
  tm_image_read(image, facts);
  image->is_restating = FALSE;

  TmProcess *process = tm_image_process(image);
  image->gc_count = MAX(image->gc_count, counts->last_gc);
  process->earlier_gcs = MAX(process->earlier_gcs, image->gc_count);
  process->start = time;
  tm_image_reach(image, time);
}

void tm_image_enter(TmImage *image, const TmImageCounts *counts)
{
  g_hash_table_remove_all(image->idle_tracks);
  tm_read_renumber(image, (TmFields){0});
  tm_numbering_restart(&image->methods, counts->methods);
  tm_numbering_restart(&image->nodes, counts->nodes);
}

void tm_image_find_rows(TmImage *image)
{
  tm_image_find_gc(image);
  tm_image_find_calls(image);
}

void tm_image_publish(TmImage *image)
{
  tm_image_store_gc(image);
  tm_image_publish_stacks(image);
  tm_image_publish_calls(image);
  tm_image_publish_requests(image);
  tm_image_publish_process(image);
}

void tm_image_reopen(TmImage *image)
{
  tm_image_reopen_stacks(image);
  tm_image_reopen_calls(image);
}
