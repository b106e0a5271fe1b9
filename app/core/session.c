#include "core/session.h"

#include "core/heap-snapshot.h"

#include <string.h>

const char *const TM_WEIGHT_UNIT_IDS[] = {"seconds", "samples", "bytes", NULL};

G_DEFINE_BOXED_TYPE(TmSession, tm_session, tm_session_ref, tm_session_unref)

static void clear_process(gpointer data)
{
  TmProcess *process = data;
  g_free(process->ruby);
  g_free(process->program);
  g_strfreev(process->tuning);
  g_strfreev(process->library_dirs);
  g_clear_pointer(&process->counters, g_array_unref);
  g_clear_pointer(&process->pools, g_array_unref);
}

static void clear_host(gpointer data)
{
  TmHost *host = data;
  g_free(host->name);
  g_free(host->path);
  g_array_unref(host->pauses);
}

static void clear_thread(gpointer data)
{
  TmThread *thread = data;
  g_free(thread->name);
  g_clear_pointer(&thread->pairs, g_array_unref);
}

static void clear_method(gpointer data)
{
  TmMethod *method = data;
  g_free(method->name);
  g_free(method->file);
  g_free(method->compiled);
}

static void clear_collector_result(gpointer result)
{
  g_free(((TmCollectorResult *)result)->nearest);
}

static GArray *new_array(guint element_size, GDestroyNotify clear)
{
  GArray *array = g_array_new(FALSE, FALSE, element_size);
  g_array_set_clear_func(array, clear);
  return array;
}

static guint hash_location(gconstpointer data)
{
  const TmLocation *location = data;
  return location->method * 0x9E3779B1U + location->line * TM_N_THREAD_STATES + location->state;
}

static gboolean equal_locations(gconstpointer a, gconstpointer b)
{
  return memcmp(a, b, sizeof(TmLocation)) == 0;
}

TmSession *tm_session_new(void)
{
  TmSession *session = g_new0(TmSession, 1);
  g_atomic_ref_count_init(&session->references);
  session->settled.extent = (TmInterval){INFINITY, -INFINITY};
  session->complete = TRUE;
  session->exit_status = -1;
  session->warnings = g_ptr_array_new_with_free_func(g_free);
  session->collector_results = new_array(sizeof(TmCollectorResult), clear_collector_result);
  session->pauses = new_array(sizeof(TmInterval), NULL);
  session->hosts = new_array(sizeof(TmHost), clear_host);
  session->processes = new_array(sizeof(TmProcess), clear_process);
  session->threads = new_array(sizeof(TmThread), clear_thread);
  session->stalls = new_array(sizeof(TmStall), NULL);
  session->methods = new_array(sizeof(TmMethod), clear_method);
  session->locations = new_array(sizeof(TmLocation), NULL);
  session->samples = new_array(sizeof(TmSample), NULL);
  session->allocation_samples = new_array(sizeof(TmSample), NULL);
  session->object_samples = new_array(sizeof(TmObjectSample), NULL);
  session->object_resizes = new_array(sizeof(TmObjectResize), NULL);
  session->heap_snapshots = tm_heap_snapshots_new();
  session->request_parents = g_array_new(FALSE, TRUE, sizeof(guint32));
  session->method_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  session->location_index = g_hash_table_new_full(hash_location, equal_locations, g_free, NULL);
  for (int kind = 0; kind < TM_N_SLICE_KINDS; kind++)
    session->slices[kind] = tm_slices_new(kind);
  tm_string_table_init(&session->strings);
  for (int name = 0; name < TM_N_KNOWN_COUNTERS; name++)
    tm_string_table_intern(&session->strings, TM_KNOWN_COUNTER_NAMES[name]);
  tm_gc_table_init(&session->gcs);
  tm_stack_table_init(&session->triggers);
  tm_stack_table_init(&session->stacks);
  tm_session_intern_method(session, "(top)", NULL, 0);
  tm_session_intern_method(session, "(garbage collection)", NULL, 0);
  tm_stack_table_add_root(&session->triggers);
  return session;
}

static void free_session(TmSession *session)
{
  g_free(session->format);
  g_free(session->snippet);
  g_free(session->working_folder);
  g_free(session->host_name);
  g_strfreev(session->command);
  tm_settings_free(session->settings);
  g_ptr_array_unref(session->warnings);
  GArray *arrays[] = {
      session->collector_results, session->locations,      session->pauses,
      session->processes,         session->threads,        session->stalls,
      session->methods,           session->samples,        session->allocation_samples,
      session->request_parents,   session->object_samples, session->object_resizes,
      session->heap_snapshots,    session->hosts};
  for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  for (int kind = 0; kind < TM_N_SLICE_KINDS; kind++)
    g_array_unref(session->slices[kind]);
  tm_string_table_clear(&session->strings);
  g_hash_table_unref(session->location_index);
  g_clear_pointer(&session->method_index, g_hash_table_unref);
  tm_gc_table_clear(&session->gcs);
  tm_stack_table_clear(&session->triggers);
  tm_stack_table_clear(&session->stacks);
  g_free(session);
}

TmSession *tm_session_ref(TmSession *session)
{
  g_atomic_ref_count_inc(&session->references);
  return session;
}

void tm_session_unref(TmSession *session)
{
  if (g_atomic_ref_count_dec(&session->references))
    free_session(session);
}

gboolean tm_session_is_shared(TmSession *session)
{
  return !g_atomic_ref_count_compare(&session->references, 1);
}

guint32 tm_session_add_process(TmSession *session)
{
  TmProcess process = {.start = NAN,
                       .end = NAN,
                       .allocations = NAN,
                       .peak_rss = NAN,
                       .sample_gap = NAN,
                       .followed_until = NAN};
  g_array_append_val(session->processes, process);
  return session->processes->len - 1;
}

guint32 tm_session_add_thread(TmSession *session, guint32 process, const char *name)
{
  TmThread thread = {.process = process,
                     .name = g_utf8_make_valid(name, -1),
                     .root = tm_stack_table_add_root(&session->stacks)};
  g_array_append_val(session->threads, thread);
  return session->threads->len - 1;
}

static guint32 add_location(TmSession *session, TmLocation location)
{
  g_array_append_val(session->locations, location);
  return session->locations->len - 1;
}

guint32 tm_session_add_method(TmSession *session, const char *name, const char *file, guint32 line)
{
  guint32 index = session->methods->len;
  TmMethod method = {g_utf8_make_valid(name, -1), file ? g_utf8_make_valid(file, -1) : NULL, line,
                     add_location(session, (TmLocation){index, 0})};
  g_array_append_val(session->methods, method);
  return index;
}

guint32 tm_session_intern_method(TmSession *session, const char *name, const char *file,
                                 guint32 line)
{
  g_autofree char *key = g_strdup_printf("%u %zu %s%s", line, strlen(name), name, file ? file : "");
  gpointer found = NULL;
  if (g_hash_table_lookup_extended(session->method_index, key, NULL, &found))
    return GPOINTER_TO_UINT(found);

  guint32 index = tm_session_add_method(session, name, file, line);
  g_hash_table_insert(session->method_index, g_steal_pointer(&key), GUINT_TO_POINTER(index));
  return index;
}

static guint32 intern_location(TmSession *session, TmLocation location)
{
  if (location.line == 0 && location.state == TM_THREAD_UNKNOWN)
    return tm_session_method(session, location.method)->location;
  gpointer found = NULL;
  if (g_hash_table_lookup_extended(session->location_index, &location, NULL, &found))
    return GPOINTER_TO_UINT(found);

  guint32 index = add_location(session, location);
  g_hash_table_insert(session->location_index, g_memdup2(&location, sizeof location),
                      GUINT_TO_POINTER(index));
  return index;
}

guint32 tm_session_intern_location(TmSession *session, guint32 method, guint32 line)
{
  return intern_location(session, (TmLocation){method, line});
}

guint32 tm_session_intern_state(TmSession *session, guint32 location, TmThreadState state)
{
  TmLocation in_state = *tm_session_location(session, location);
  in_state.state = state;
  return intern_location(session, in_state);
}

void tm_session_warn(TmSession *session, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *raw = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_autofree char *text = g_utf8_make_valid(raw, -1);
  if (!g_ptr_array_find_with_equal_func(session->warnings, text, g_str_equal, NULL))
    g_ptr_array_add(session->warnings, g_steal_pointer(&text));
}

TmGcField tm_session_cost_field(const TmSession *session)
{
  if (session->recorded || session->gcs.columns[TM_GC_PAUSE])
    return TM_GC_PAUSE;
  return session->gcs.columns[TM_GC_WALL] ? TM_GC_WALL : TM_GC_CPU;
}

/* A snapshot only ever gains rows, so all rows before one that has kept its place have too. */
guint32 tm_session_common_gcs(const TmSession *older, const TmSession *newer)
{
  if (older->reading == 0 || older->reading != newer->reading)
    return 0;
  const TmGcTable *a = &older->gcs, *b = &newer->gcs;
  guint32 low = 0, high = MIN(a->length, b->length);
  while (low < high) {
    guint32 row = low + (high - low) / 2;
    if (a->rows[row].process == b->rows[row].process &&
        a->columns[TM_GC_NUMBER][row] == b->columns[TM_GC_NUMBER][row])
      low = row + 1;
    else
      high = row;
  }
  return low;
}

void tm_session_finish(TmSession *session)
{
  tm_session_settle(session);
  tm_stack_table_drop_index(&session->stacks);
  tm_stack_table_drop_index(&session->triggers);
  g_clear_pointer(&session->method_index, g_hash_table_unref);
}
