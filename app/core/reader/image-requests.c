#include "core/reader/image.h"

typedef struct {
  guint row; /* where it was last seen; sorting moves it */
  double start;
} OpenRequest;

void tm_image_init_requests(TmImage *image)
{
  image->texts = g_hash_table_new(NULL, NULL);
  image->request_ids = g_hash_table_new(NULL, NULL);
  image->open_requests = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

void tm_read_text(TmImage *image, TmFields fields)
{
  guint64 number = tm_take_number(&fields);
  g_autofree char *text = tm_take_long_string(&fields);
  g_hash_table_insert(image->texts, GSIZE_TO_POINTER(number),
                      GUINT_TO_POINTER(tm_string_table_intern(&image->session->strings, text) + 1));
}

guint32 tm_image_text(const TmImage *image, guint64 number)
{
  guint32 found = GPOINTER_TO_UINT(g_hash_table_lookup(image->texts, GSIZE_TO_POINTER(number)));
  return found ? found - 1 : TM_NONE;
}

guint32 tm_image_request_id(const TmImage *image, guint64 number)
{
  return number
             ? GPOINTER_TO_UINT(g_hash_table_lookup(image->request_ids, GSIZE_TO_POINTER(number)))
             : 0;
}

static TmRequestSlice *row_of(const TmImage *image, guint32 id, OpenRequest *open)
{
  const GArray *requests = image->session->slices[TM_SLICE_REQUEST];
  if (tm_request_slice_at(requests, open->row)->id != id) {
    open->row = tm_count_before(requests->data, sizeof(TmRequestSlice),
                                image->session->settled.slices[TM_SLICE_REQUEST], open->start);
    while (tm_request_slice_at(requests, open->row)->id != id)
      open->row++;
  }
  return tm_request_slice_at(requests, open->row);
}

/* A request without an end has no figures: what it did last is not known. */
static void take_figures(TmRequestSlice *request, TmFields fields)
{
  if (request->slice.unfinished)
    fields.at = fields.end;
  request->allocations = (float)tm_take_optional(&fields);
  request->query_time = (float)(tm_take_optional(&fields) / 1e9);
  request->n_queries = (guint32)tm_take_number(&fields);
  double rest = request->slice.end - request->slice.start;
  for (int state = TM_THREAD_RUNNING; state < TM_N_THREAD_STATES && fields.at < fields.end;
       state++) {
    double seconds = tm_take_seconds(&fields);
    seconds = MIN(seconds, rest);
    request->times.seconds[state] = (float)seconds;
    rest -= seconds;
  }
  /* Records count whole nanoseconds, so less is rounding. */
  request->times.seconds[TM_THREAD_UNKNOWN] = rest < 0.5e-9 ? 0 : (float)rest;
}

static guint32 add_request(TmImage *image, TmRequestSlice *request, guint32 parent)
{
  GArray *parents = image->session->request_parents;
  if (parents->len == 0)
    g_array_set_size(parents, 1);
  request->id = parents->len;
  g_array_append_val(parents, parent);
  g_array_append_vals(image->session->slices[TM_SLICE_REQUEST], request, 1);
  return request->id;
}

guint32 tm_image_put_request(TmImage *image, TmRequestSlice request, gboolean has_ended,
                             TmFields fields)
{
  guint64 number = tm_take_number(&fields);
  guint32 parent = tm_image_request_id(image, tm_take_number(&fields));
  guint32 id = request.id ? request.id : tm_image_request_id(image, number);
  take_figures(&request, fields);
  if (id == 0) {
    id = add_request(image, &request, parent);
    if (has_ended)
      return id;
    OpenRequest open = {image->session->slices[TM_SLICE_REQUEST]->len - 1, request.slice.start};
    g_hash_table_insert(image->open_requests, GUINT_TO_POINTER(id), g_memdup2(&open, sizeof open));
    if (number)
      g_hash_table_insert(image->request_ids, GSIZE_TO_POINTER(number), GUINT_TO_POINTER(id));
    return id;
  }

  OpenRequest *open = g_hash_table_lookup(image->open_requests, GUINT_TO_POINTER(id));
  if (!open || open->start != request.slice.start)
    return id;
  request.id = id;
  *row_of(image, id, open) = request;
  if (has_ended)
    g_hash_table_remove(image->open_requests, GUINT_TO_POINTER(id));
  return id;
}

static void read_request(TmImage *image, gboolean has_ended, TmFields fields)
{
  TmRequestSlice request = {.slice.thread = tm_image_thread(image, tm_take_number(&fields))};
  guint64 kind = tm_take_number(&fields);
  request.slice.start = tm_take_seconds(&fields);
  guint64 flags = tm_take_number(&fields);
  request.slice.end = request.slice.start + tm_take_seconds(&fields);
  request.slice.label = tm_image_text(image, tm_take_number(&fields));
  if (request.slice.thread == TM_NONE || request.slice.label == TM_NONE ||
      kind >= TM_REQUEST_COLLECTOR)
    return;
  request.kind = (guint8)kind;
  request.slice.unfinished = !has_ended || (flags & TM_CALL_FLAG_END_UNKNOWN);
  request.uncollected = (flags & TM_CALL_FLAG_UNCOLLECTED) != 0;
  tm_image_admit_slice(image, &request.slice);
  tm_image_put_request(image, request, has_ended, fields);
}

void tm_read_request_open(TmImage *image, TmFields fields)
{
  read_request(image, FALSE, fields);
}

void tm_read_request(TmImage *image, TmFields fields)
{
  read_request(image, TRUE, fields);
}

void tm_read_query(TmImage *image, TmFields fields)
{
  TmQuerySlice query = {.slice.thread = tm_image_thread(image, tm_take_number(&fields))};
  query.slice.start = tm_take_seconds(&fields);
  query.slice.label = tm_image_text(image, tm_take_number(&fields));
  query.caller = tm_image_trigger(image, tm_take_number(&fields));
  query.request = tm_image_request_id(image, tm_take_number(&fields));
  query.slice.end = query.slice.start + tm_take_seconds(&fields);
  query.slice.unfinished = (tm_take_number(&fields) & TM_CALL_FLAG_END_UNKNOWN) != 0;
  if (query.slice.thread == TM_NONE || query.slice.label == TM_NONE || query.request == 0)
    return;
  tm_image_admit_slice(image, &query.slice);
  g_array_append_val(image->session->slices[TM_SLICE_QUERY], query);
}

static gboolean began_in(gpointer id, gpointer open, gpointer data)
{
  const TmInterval *times = data;
  double start = ((const OpenRequest *)open)->start;
  return start >= times->start && start <= times->end;
}

gboolean tm_image_awaits_request(const TmImage *image, TmInterval times)
{
  return g_hash_table_find(image->open_requests, began_in, &times) != NULL;
}

static void extend_to_now(gpointer id, gpointer open, gpointer image)
{
  TmRequestSlice *request = row_of(image, GPOINTER_TO_UINT(id), open);
  request->slice.end = ((TmImage *)image)->last_time;
  request->times.seconds[TM_THREAD_UNKNOWN] = (float)(request->slice.end - request->slice.start);
}

void tm_image_publish_requests(TmImage *image)
{
  g_hash_table_foreach(image->open_requests, extend_to_now, image);
}
