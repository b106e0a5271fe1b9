#include "core/reader/image.h"

typedef struct {
  guint32 id;
  guint32 row; /* in TmSession.object_samples */
  float bytes; /* as last measured; NAN before that */
} Known;

void tm_image_init_objects(TmImage *image)
{
  image->objects = g_array_new(FALSE, FALSE, sizeof(Known));
  image->early_deaths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static guint32 last_id(const TmImage *image)
{
  const GArray *objects = image->objects;
  return objects->len > 0 ? g_array_index(objects, Known, objects->len - 1).id : 0;
}

/* Ids rise, and have gaps only where chunks were skipped. */
static Known *find(const TmImage *image, guint64 id)
{
  Known *all = (Known *)(gpointer)image->objects->data;
  guint high = image->objects->len;
  if (id == 0 || id > last_id(image))
    return NULL;
  guint low = high - (guint)MIN(last_id(image) - id + 1, high);
  for (guint probe = low; low < high; probe = low + (high - low) / 2) {
    if (all[probe].id == id)
      return &all[probe];
    if (all[probe].id < id)
      low = probe + 1;
    else
      high = probe;
  }
  return NULL;
}

static TmObjectSample *sample_of(const TmImage *image, const Known *known)
{
  return &g_array_index(image->session->object_samples, TmObjectSample, known->row);
}

void tm_image_free_object(TmImage *image, guint64 id, double time)
{
  if (!image->session->follows_objects || id > G_MAXUINT32)
    return;
  const Known *known = find(image, id);
  if (known) {
    TmObjectSample *sample = sample_of(image, known);
    sample->freed = fmin(sample->freed, fmax(time, sample->born));
  } else if (id > last_id(image)) {
    const double *other = g_hash_table_lookup(image->early_deaths, GSIZE_TO_POINTER(id));
    if (!other || time < *other)
      g_hash_table_insert(image->early_deaths, GSIZE_TO_POINTER(id), g_memdup2(&time, sizeof time));
  }
}

void tm_read_object(TmImage *image, TmFields fields)
{
  TmSession *session = image->session;
  guint64 node = tm_take_number(&fields);
  TmObjectSample sample = {.born = tm_take_seconds(&fields), .bytes = NAN};
  sample.class_name = tm_image_text(image, tm_take_number(&fields));
  guint64 id = tm_take_number(&fields);
  sample.weight = (float)tm_take_figure(&fields);
  if (sample.class_name == TM_NONE || sample.weight < 1 || id <= last_id(image) ||
      id > G_MAXUINT32 || (sample.node = tm_image_stack(image, node)) == TM_NONE)
    return;
  /* Earlier releases sampled none for --allocations. */
  session->has_objects = TRUE;
  sample.request = tm_image_request_id(image, tm_take_number(&fields));
  sample.freed = session->follows_objects ? INFINITY : NAN;
  sample.id = session->follows_objects ? (guint32)id : 0;
  g_array_append_vals(image->objects, &(Known){(guint32)id, session->object_samples->len, NAN}, 1);
  g_array_append_val(session->object_samples, sample);
  tm_image_reach(image, sample.born);

  g_autofree double *death = NULL;
  if (g_hash_table_steal_extended(image->early_deaths, GSIZE_TO_POINTER(id), NULL,
                                  (gpointer *)&death))
    tm_image_free_object(image, id, *death);
}

void tm_read_object_size(TmImage *image, TmFields fields)
{
  Known *known = find(image, tm_take_number(&fields));
  if (!known)
    return;
  TmObjectSample *sample = sample_of(image, known);
  double time = tm_take_seconds(&fields);
  float bytes = (float)tm_take_figure(&fields);
  guint64 text = tm_take_number(&fields);
  if (text && tm_image_text(image, text) != TM_NONE)
    sample->class_name = tm_image_text(image, text);

  TmObjectResize resize = {fmax(time, sample->born), known->row, bytes - known->bytes};
  known->bytes = bytes;
  if (isnan(sample->bytes))
    sample->bytes = bytes;
  else if (resize.change != 0)
    g_array_append_val(image->session->object_resizes, resize);
}

void tm_read_object_freed(TmImage *image, TmFields fields)
{
  guint64 id = tm_take_number(&fields);
  tm_image_free_object(image, id, tm_take_seconds(&fields));
}

void tm_read_objects_end(TmImage *image, TmFields fields)
{
  tm_image_process(image)->followed_until = tm_take_seconds(&fields);
}
