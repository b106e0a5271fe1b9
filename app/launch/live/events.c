#include "launch/live/events.h"

#include "core/reader/fields.h"

typedef struct {
  const TmListener *calls;
  gpointer data;
} Listener;

struct TmEvents {
  GArray *listeners;
  GHashTable *images; /* by stream */
};

typedef struct {
  const TmEvents *events;
  gint64 pid;
  gboolean is_in_gc;
  TmLiveGc gc;
  TmGcSums gc_sums;
  GHashTable *labels;                 /* by number; the recorder has a limit on them */
  GHashTable *dropped_calls;          /* by collector row, if there are any */
  GHashTable *idle_states;            /* by thread */
  double n_idle[TM_N_THREAD_STATES];  /* of those */
  double allocations, cpu, n_dropped; /* so far */
  double levels[TM_N_LIVE_LEVELS];
} Image;

#define TELL(image, callback, ...)                                                      \
  for (guint i = 0; i < (image)->events->listeners->len; i++) {                         \
    const Listener *listener = &g_array_index((image)->events->listeners, Listener, i); \
    if (listener->calls->callback)                                                      \
      listener->calls->callback(listener->data, __VA_ARGS__);                           \
  }

static gpointer take_key(TmFields *fields)
{
  return GSIZE_TO_POINTER(tm_take_number(fields));
}

static void skip(TmFields *fields, int count)
{
  while (count-- > 0)
    tm_take_number(fields);
}

static void leave_gc(Image *image)
{
  if (image->is_in_gc)
    TELL(image, end_gc, image->pid, &image->gc)
  image->is_in_gc = FALSE;
}

static void read_gc_begin(Image *image, TmFields fields)
{
  leave_gc(image);
  skip(&fields, 1);
  double start = tm_take_seconds(&fields);
  image->gc = (TmLiveGc){start, start, NAN, NAN, NAN};
  skip(&fields, 3);
  image->gc.is_collected = (tm_take_number(&fields) & TM_GC_FLAG_COLLECTED) != 0;
  skip(&fields, 1);
  image->gc.is_major = tm_take_number(&fields) != 0;
  image->gc_sums = (TmGcSums){0};
  image->is_in_gc = TRUE;
  TELL(image, begin_gc, image->pid, &image->gc)
}

static void read_gc_stall(Image *image, TmFields fields)
{
  if (!image->is_in_gc)
    return;
  tm_take_stall(&fields, &image->gc_sums);
  image->gc.end = image->gc.start + image->gc_sums.span / 1e9;
  image->gc.pause = image->gc_sums.pause / 1e9;
  image->gc.mark = image->gc_sums.mark / 1e9;
  image->gc.sweep = image->gc_sums.sweep / 1e9;
  TELL(image, end_stall, image->pid, &image->gc)
}

static void read_gc_end(Image *image, TmFields fields)
{
  image->levels[TM_LIVE_SURVIVING_OBJECTS] = tm_take_figure(&fields);
  skip(&fields, 2);
  image->levels[TM_LIVE_HEAP] = tm_take_figure(&fields);
  image->levels[TM_LIVE_OLD_OBJECTS] = tm_take_figure(&fields);
  leave_gc(image);
}

static void read_text(Image *image, TmFields fields)
{
  gpointer number = take_key(&fields);
  g_hash_table_insert(image->labels, number, tm_take_long_string(&fields));
}

/* Only its use shows that a text is a query or a class. Those are many, and never labels too. */
static void forget_text(Image *image, TmFields fields)
{
  skip(&fields, 2);
  g_hash_table_remove(image->labels, take_key(&fields));
}

/* The recorder gives a call a label only if it is a request. */
static void read_request(Image *image, gboolean is_call, TmFields fields)
{
  skip(&fields, 1);
  guint64 kind_or_row = tm_take_number(&fields);
  TmLiveRequest request = {tm_take_seconds(&fields)};
  guint64 flags = tm_take_number(&fields);
  request.duration = tm_take_seconds(&fields);
  request.label = g_hash_table_lookup(image->labels, take_key(&fields));
  gboolean is_request = is_call ? tm_call_is_request(flags) : kind_or_row < TM_REQUEST_COLLECTOR;
  if (!is_request || !request.label || (flags & TM_CALL_FLAG_END_UNKNOWN))
    return;
  request.kind = is_call ? TM_REQUEST_COLLECTOR : (TmRequestKind)kind_or_row;
  request.is_collected = is_call || !(flags & TM_CALL_FLAG_UNCOLLECTED);
  request.is_biased =
      is_call && g_hash_table_contains(image->dropped_calls, GSIZE_TO_POINTER(kind_or_row));
  TELL(image, end_request, image->pid, &request)
}

/* A first reading, after NAN, is only the starting point. */
static void raise_total(Image *image, TmLiveTotal total, double *so_far, double now)
{
  if (now > *so_far)
    TELL(image, add_to_total, total, now - *so_far)
  *so_far = fmax(*so_far, now);
}

static void read_collector(Image *image, TmFields fields)
{
  gpointer row = take_key(&fields);
  skip(&fields, 1);
  gpointer dropped = take_key(&fields);
  if (!dropped)
    return;
  double so_far = (double)GPOINTER_TO_SIZE(g_hash_table_lookup(image->dropped_calls, row));
  raise_total(image, TM_LIVE_DROPPED_REQUESTS, &so_far, (double)GPOINTER_TO_SIZE(dropped));
  g_hash_table_insert(image->dropped_calls, row, dropped);
}

static void end_idling(Image *image, gpointer thread)
{
  gpointer state;
  if (g_hash_table_steal_extended(image->idle_states, thread, NULL, &state))
    image->n_idle[GPOINTER_TO_UINT(state)]--;
}

static void read_idle(Image *image, TmFields fields)
{
  gpointer thread = take_key(&fields);
  TmThreadState state = tm_take_state(&fields);
  end_idling(image, thread);
  g_hash_table_insert(image->idle_states, thread, GUINT_TO_POINTER(state));
  image->n_idle[state]++;
}

static void read_states(Image *image, TmFields fields)
{
  gpointer thread = take_key(&fields);
  skip(&fields, 1);
  guint64 length = tm_take_number(&fields);
  double seconds[TM_N_THREAD_STATES];
  if (thread) {
    end_idling(image, thread);
    tm_take_state_seconds(&fields, length, seconds);
  } else {
    for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
      seconds[state] = image->n_idle[state] * (double)length / 1e9;
  }
  TELL(image, pass_time, seconds)
}

static void read_resident(Image *image, TmFields fields)
{
  double time = tm_take_seconds(&fields);
  double bytes = image->levels[TM_LIVE_RESIDENT] = tm_take_figure(&fields);
  raise_total(image, TM_LIVE_CPU, &image->cpu, tm_take_seconds(&fields));
  TELL(image, read_resident, image->pid, time, bytes)
}

static void read_heap(Image *image, TmFields fields)
{
  skip(&fields, 1);
  raise_total(image, TM_LIVE_ALLOCATIONS, &image->allocations, tm_take_figure(&fields));
  skip(&fields, 1);
  image->levels[TM_LIVE_HEAP] = tm_take_figure(&fields);
}

static void read_record(Image *image, TmRecordType type, TmFields fields)
{
  switch (type) {
  case TM_RECORD_PROCESS:
    image->pid = (gint64)(tm_take_number(&fields) & G_MAXINT32);
    break;
  case TM_RECORD_GC_BEGIN:
    read_gc_begin(image, fields);
    break;
  case TM_RECORD_GC_STALL:
    read_gc_stall(image, fields);
    break;
  case TM_RECORD_GC_END:
    read_gc_end(image, fields);
    break;
  case TM_RECORD_TEXT:
    read_text(image, fields);
    break;
  case TM_RECORD_QUERY:
  case TM_RECORD_OBJECT:
    forget_text(image, fields);
    break;
  case TM_RECORD_CALL:
  case TM_RECORD_REQUEST:
    read_request(image, type == TM_RECORD_CALL, fields);
    break;
  case TM_RECORD_COLLECTOR:
    read_collector(image, fields);
    break;
  case TM_RECORD_NOTICE:
    if (tm_take_number(&fields) == TM_NOTICE_REQUESTS_DROPPED)
      raise_total(image, TM_LIVE_DROPPED_REQUESTS, &image->n_dropped, tm_take_figure(&fields));
    break;
  case TM_RECORD_IDLE:
    read_idle(image, fields);
    break;
  case TM_RECORD_STATES:
    read_states(image, fields);
    break;
  case TM_RECORD_RESIDENT:
    read_resident(image, fields);
    break;
  case TM_RECORD_HEAP:
    read_heap(image, fields);
    break;
  case TM_RECORD_PROGRESS:
    skip(&fields, 3);
    raise_total(image, TM_LIVE_ALLOCATIONS, &image->allocations, tm_take_optional(&fields));
    break;
  case TM_RECORD_MALLOC:
    skip(&fields, 1);
    image->levels[TM_LIVE_MALLOC_USED] = tm_take_figure(&fields);
    image->levels[TM_LIVE_MALLOC_FREE] = tm_take_figure(&fields);
    break;
  case TM_RECORD_SHARING:
    skip(&fields, 3);
    image->levels[TM_LIVE_PROPORTIONAL] = tm_take_figure(&fields);
    break;
  default:
    break;
  }
}

static Image *add_image(TmEvents *events, gconstpointer stream)
{
  Image *image = g_new(Image, 1);
  *image = (Image){events, .labels = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   .dropped_calls = g_hash_table_new(NULL, NULL),
                   .idle_states = g_hash_table_new(NULL, NULL), .cpu = NAN};
  for (TmLiveLevel level = 0; level < TM_N_LIVE_LEVELS; level++)
    image->levels[level] = NAN;
  g_hash_table_insert(events->images, (gpointer)stream, image);
  return image;
}

static void free_image(gpointer data)
{
  Image *image = data;
  g_hash_table_unref(image->labels);
  g_hash_table_unref(image->dropped_calls);
  g_hash_table_unref(image->idle_states);
  g_free(image);
}

TmEvents *tm_events_new(void)
{
  TmEvents *events = g_new(TmEvents, 1);
  *events = (TmEvents){g_array_new(FALSE, FALSE, sizeof(Listener)),
                       g_hash_table_new_full(NULL, NULL, NULL, free_image)};
  return events;
}

void tm_events_free(TmEvents *events)
{
  g_hash_table_unref(events->images);
  g_array_unref(events->listeners);
  g_free(events);
}

void tm_events_listen(TmEvents *events, const TmListener *listener, gpointer data)
{
  g_array_append_vals(events->listeners, &(Listener){listener, data}, 1);
}

void tm_events_take(TmEvents *events, gconstpointer stream, TmFields records)
{
  if (events->listeners->len == 0)
    return;
  Image *image = g_hash_table_lookup(events->images, stream);
  if (!image)
    image = add_image(events, stream);
  TmRecordType type;
  for (TmFields fields; tm_take_record(&records, &type, &fields);)
    read_record(image, type, fields);
}

static gboolean end_image(gpointer stream, gpointer data, gpointer unused)
{
  Image *image = data;
  leave_gc(image);
  TELL(image, end_process, image->pid)
  return TRUE;
}

void tm_events_end_stream(TmEvents *events, gconstpointer stream)
{
  Image *image = g_hash_table_lookup(events->images, stream);
  if (image)
    end_image(NULL, image, NULL);
  g_hash_table_remove(events->images, stream);
}

void tm_events_end_all(TmEvents *events)
{
  g_hash_table_foreach_remove(events->images, end_image, NULL);
}

TmLiveLevels tm_events_measure(const TmEvents *events)
{
  TmLiveLevels levels = {g_hash_table_size(events->images)};
  g_autoptr(GList) images = g_hash_table_get_values(events->images);
  for (TmLiveLevel level = 0; level < TM_N_LIVE_LEVELS; level++) {
    double sum = 0, largest = NAN;
    for (const GList *link = images; link; link = link->next) {
      double value = ((const Image *)link->data)->levels[level];
      sum += isnan(value) ? 0 : value;
      largest = fmax(largest, value);
    }
    levels.sums[level] = isnan(largest) ? NAN : sum;
    levels.largest[level] = largest;
  }
  return levels;
}
