/* Vernier writes the Firefox Profiler's format, whose tables have moved between versions from
 * each thread to one shared place. */
#include "import/profiles/profiles.h"

#include "import/profiles/profile-parts.h"
#include "import/profiles/vernier-gc.h"
#include "import/profiles/vernier-states.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
  TmSession *session;
  const TmValue *shared;
  double origin, end; /* ms */
  gboolean has_times, has_markers;
  const TmValue *categories; /* NULL unless they tell samples' states */
  GArray *markers, *stays;
  GHashTable *nodes; /* by stack, for the current thread */
  GArray *path;      /* double: stacks on the way to one that has a node */
  guint32 root;

  /* The current thread's columns. */
  const TmValue *strings, *prefixes, *prefix_offsets, *frames, *functions;
  const TmValue *names, *files, *sources, *source_files, *lines;
  const TmValue *running_lines, *stack_categories;
} Reader;

gboolean tm_vernier_recognise(const TmInput *input)
{
  return tm_json_head_has(input, "\"preprocessedProfileVersion\"") ||
         tm_json_head_has(input, "\"Ruby/Vernier\"");
}

static const TmValue *find_table(const Reader *reader, const TmValue *thread, const char *name)
{
  const TmValue *own = tm_value_get(thread, name);
  return own ? own : tm_value_get(reader->shared, name);
}

static void find_columns(Reader *reader, const TmValue *thread)
{
  const TmValue *stacks = find_table(reader, thread, "stackTable");
  const TmValue *functions = find_table(reader, thread, "funcTable");
  reader->strings = find_table(reader, thread, "stringArray");
  reader->prefixes = tm_value_get(stacks, "prefix");
  reader->prefix_offsets = tm_value_get(stacks, "prefixOffset");
  reader->frames = tm_value_get(stacks, "frame");
  reader->functions = tm_value_get(find_table(reader, thread, "frameTable"), "func");
  reader->names = tm_value_get(functions, "name");
  reader->files = tm_value_get(functions, "fileName");
  reader->sources = tm_value_get(functions, "source");
  reader->source_files = tm_value_get(find_table(reader, thread, "sources"), "filename");
  reader->lines = tm_value_get(functions, "lineNumber");
  reader->running_lines = tm_value_get(find_table(reader, thread, "frameTable"), "line");
  reader->stack_categories = tm_value_get(stacks, "category");
}

static double number_at(const TmValue *column, double row)
{
  return tm_value_number(tm_value_at(column, row));
}

static guint32 find_method(Reader *reader, double stack)
{
  double function = number_at(reader->functions, number_at(reader->frames, stack));
  double file = reader->files
                    ? number_at(reader->files, function)
                    : number_at(reader->source_files, number_at(reader->sources, function));
  const char *name =
      tm_value_text(tm_value_at(reader->strings, number_at(reader->names, function)));
  if (!name)
    return TM_NONE;
  return tm_intern_frame(reader->session, name, tm_value_text(tm_value_at(reader->strings, file)),
                         number_at(reader->lines, function));
}

/* NAN for an outermost frame. */
static double find_parent(const Reader *reader, double stack)
{
  double offset = number_at(reader->prefix_offsets, stack);
  double parent = offset > 0 ? stack - offset : number_at(reader->prefixes, stack);
  return parent >= 0 ? parent : NAN;
}

/* Returns TM_NONE if the tables are damaged. */
static guint32 find_node(Reader *reader, double stack)
{
  guint32 node = TM_NONE;
  g_array_set_size(reader->path, 0);
  while (!isnan(stack) && (node = tm_id_table_find(reader->nodes, stack)) == TM_NONE) {
    if (reader->path->len >= tm_value_count(reader->frames))
      return TM_NONE;
    g_array_append_val(reader->path, stack);
    stack = find_parent(reader, stack);
  }
  node = node == TM_NONE ? reader->root : node;
  for (guint i = reader->path->len; i-- > 0;) {
    stack = g_array_index(reader->path, double, i);
    guint32 method = find_method(reader, stack);
    if (method == TM_NONE)
      return TM_NONE;
    double line = number_at(reader->running_lines, number_at(reader->frames, stack));
    if (method != TM_METHOD_TOP)
      node = tm_stack_table_child(&reader->session->stacks, node,
                                  tm_intern_line(reader->session, method, line));
    tm_id_table_add(reader->nodes, stack, node);
  }
  return node;
}

/* The node for the time of a sample, which has its state in the category of its stack. */
static guint32 find_node_in_state(Reader *reader, double stack, guint32 node)
{
  TmSession *session = reader->session;
  const TmValue *category =
      tm_value_at(reader->categories, number_at(reader->stack_categories, stack));
  if (!category || node == reader->root)
    return node;
  TmThreadState state = tm_vernier_category_state(tm_value_text(tm_value_get(category, "name")));
  TmNode leaf = *tm_stack_table_node(&session->stacks, node);
  if (state == TM_THREAD_GVL) {
    guint32 wait = tm_session_intern_method(session, TM_GVL_FRAME, NULL, 0);
    leaf = (TmNode){node, tm_session_method(session, wait)->location};
  }
  return tm_stack_table_child(&session->stacks, leaf.parent,
                              tm_session_intern_state(session, leaf.location, state));
}

static gboolean add_samples(Reader *reader, const TmValue *table, gboolean are_allocations)
{
  TmSession *session = reader->session;
  const TmValue *stacks = tm_value_get(table, "stack"), *weights = tm_value_get(table, "weight");
  const TmValue *times = tm_value_get(table, "time");
  double scale = !are_allocations && session->weight_unit == TM_WEIGHT_SECONDS ? 1e-3 : 1;
  for (guint32 i = 0; i < tm_value_count(stacks); i++) {
    guint32 node = find_node(reader, tm_value_number(&stacks->items[i]));
    if (node == TM_NONE)
      return FALSE;
    if (!are_allocations)
      node = find_node_in_state(reader, tm_value_number(&stacks->items[i]), node);
    double weight = tm_value_count(weights) ? tm_value_amount(tm_value_at(weights, i)) * scale : 1;
    TmNode *leaf = tm_stack_table_node(&session->stacks, node);
    *(are_allocations ? &leaf->allocations : &leaf->self) += weight;
    session->has_allocations |= are_allocations;

    double time = tm_value_amount(tm_value_at(times, i));
    TmSample sample = {(time - reader->origin) / 1e3, (float)weight, node};
    g_array_append_val(are_allocations ? session->allocation_samples : session->samples, sample);
    reader->has_times |= time > 0;
  }
  return TRUE;
}

/* A process's threads are listed together. */
static guint32 find_process(TmSession *session, const TmValue *thread)
{
  gint64 pid = (gint64)tm_value_amount(tm_value_get(thread, "pid"));
  guint32 process = session->processes->len - 1;
  if (session->threads->len && tm_session_process(session, process)->pid != pid)
    process = tm_session_add_process(session);
  tm_session_process(session, process)->pid = pid;
  return process;
}

static double end_of(const Reader *reader, const TmValue *thread)
{
  double stopped = tm_value_amount(tm_value_get(thread, "unregisterTime"));
  return stopped > 0 ? stopped : reader->end;
}

/* Vernier merges a run of equal samples into one that lasts until the next. An empty sample ends
 * the last run. */
static void end_thread(Reader *reader, const TmValue *thread)
{
  TmSession *session = reader->session;
  TmSample end = {(end_of(reader, thread) - reader->origin) / 1e3, 0, reader->root};
  if (session->weight_unit == TM_WEIGHT_SAMPLES)
    g_array_append_val(session->samples, end);
}

static gboolean add_thread(Reader *reader, const TmValue *thread)
{
  TmSession *session = reader->session;
  const char *name = tm_value_text(tm_value_get(thread, "name"));
  guint32 index =
      tm_session_add_thread(session, find_process(session, thread), name && *name ? name : "main");

  reader->root = tm_session_thread(session, index)->root;
  g_hash_table_remove_all(reader->nodes);
  find_columns(reader, thread);
  tm_vernier_markers_add(reader->markers, tm_value_get(thread, "markers"), reader->strings,
                         reader->origin);
  tm_vernier_stays_add(reader->stays, index, tm_value_get(thread, "markers"), reader->strings,
                       (TmVernierTimes){reader->origin, end_of(reader, thread)});
  reader->has_markers |= tm_value_count(tm_value_get(tm_value_get(thread, "markers"), "name")) > 0;
  if (!add_samples(reader, tm_value_get(thread, "samples"), FALSE))
    return FALSE;
  end_thread(reader, thread);
  return add_samples(reader, tm_value_get(thread, "jsAllocations"), TRUE);
}

/* Vernier's times are readings of the monotonic clock. */
static double find_origin(const TmValue *threads)
{
  double origin = NAN;
  for (guint32 i = 0; i < tm_value_count(threads); i++) {
    const TmValue *thread = &threads->items[i];
    double first = number_at(tm_value_get(tm_value_get(thread, "samples"), "time"), 0);
    double started = tm_value_number(tm_value_get(thread, "registerTime"));
    origin = fmin(origin, started > 0 ? fmin(first, started) : first);
  }
  return tm_clamp_amount(origin);
}

static double latest_in(const TmValue *thread, const char *table, const char *column)
{
  const TmValue *times = tm_value_get(tm_value_get(thread, table), column);
  double latest = 0;
  for (guint32 i = 0; i < tm_value_count(times); i++)
    latest = fmax(latest, tm_value_amount(&times->items[i]));
  return latest;
}

static double find_end(const TmValue *threads)
{
  double end = 0;
  for (guint32 i = 0; i < tm_value_count(threads); i++)
    end = fmax(end, fmax(latest_in(&threads->items[i], "samples", "time"),
                         latest_in(&threads->items[i], "markers", "endTime")));
  return end;
}

/* Whenever Vernier writes markers it watches GC throughout, so no GC marker means no GC. */
static void settle_gc_data(const Reader *reader, gboolean by_vernier)
{
  TmSession *session = reader->session;
  gboolean watched = by_vernier && reader->has_markers && reader->has_times && session->complete;
  session->has_gc_data = session->gcs.length > 0 || watched;
  if (watched && session->processes->len == 1) {
    tm_session_process(session, 0)->start = 0;
    tm_session_process(session, 0)->end = fmax(reader->end - reader->origin, 0) / 1e3;
  }
}

/* Vernier's first versions had no category for a thread that waits. */
static const TmValue *find_state_categories(const TmValue *profile)
{
  const TmValue *categories = tm_value_get(tm_value_get(profile, "meta"), "categories");
  for (guint32 i = 0; i < tm_value_count(categories); i++)
    if (tm_vernier_category_state(tm_value_text(tm_value_get(&categories->items[i], "name"))) ==
        TM_THREAD_BLOCKED)
      return categories;
  return NULL;
}

static TmSession *read_threads(TmSession *session, const TmValue *profile, gboolean by_vernier,
                               GError **error)
{
  const TmValue *threads = tm_value_get(profile, "threads");
  g_autoptr(GArray) markers = tm_vernier_markers_new();
  g_autoptr(GArray) stays = tm_vernier_stays_new();
  g_autoptr(GHashTable) nodes = tm_id_table_new();
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(double));
  Reader reader = {.session = session,
                   .shared = tm_value_get(profile, "shared"),
                   .origin = find_origin(threads),
                   .end = find_end(threads),
                   .categories = by_vernier ? find_state_categories(profile) : NULL,
                   .markers = markers,
                   .stays = stays,
                   .nodes = nodes,
                   .path = path};
  for (guint32 i = 0; i < tm_value_count(threads); i++)
    if (!threads->items[i].cut && !add_thread(&reader, &threads->items[i]))
      return tm_reject_profile(profile->cut ? _("The profile is cut short within its stacks.")
                                            : _("The profile’s tables of stacks are damaged."),
                               error);
  if (session->threads->len == 0)
    return tm_reject_profile(profile->cut ? _("The profile is cut short within its first thread.")
                                          : _("The profile holds no thread."),
                             error);

  tm_vernier_add_gcs(session, markers);
  session->complete = !profile->cut;
  settle_gc_data(&reader, by_vernier);
  if (reader.has_times || session->has_gc_data)
    session->clock = TM_CLOCK_WALL;
  if (session->clock == TM_CLOCK_WALL)
    tm_vernier_add_states(session, stays);
  if (!reader.has_times) {
    g_array_set_size(session->samples, 0);
    g_array_set_size(session->allocation_samples, 0);
  }
  if (session->has_allocations)
    tm_session_warn(session, _("Allocations count samples: multiply them by Vernier’s "
                               "allocation_interval."));
  if (profile->cut)
    tm_session_warn(session, _("The profile is cut short: some threads may be missing."));
  return tm_profile_session_finish(session);
}

TmSession *tm_vernier_read(TmInput *input, GError **error)
{
  g_autoptr(TmValueTree) document = tm_json_read_from_object(input, error);
  if (!document)
    return NULL;
  const TmValue *profile = tm_value_at(tm_value_tree_finish(document), 0);
  const TmValue *first = tm_value_at(tm_value_get(profile, "threads"), 0);
  const char *weights = tm_value_text(tm_value_get(tm_value_get(first, "samples"), "weightType"));
  if (g_strcmp0(weights, "bytes") == 0 ||
      g_strcmp0(tm_value_text(tm_value_get(first, "name")), "retained memory") == 0)
    return tm_reject_profile(_("This profile is of retained memory. Tidemark opens Vernier’s "
                               "profiles of time."),
                             error);

  /* Vernier writes an interval of 1 ms whatever it was, so its weights stay samples. */
  const char *product = tm_value_text(tm_value_get(tm_value_get(profile, "meta"), "product"));
  gboolean by_vernier = g_strcmp0(product, "Ruby/Vernier") == 0;
  g_autoptr(TmSession) session = tm_profile_session_new(
      by_vernier ? _("Vernier profile") : _("Firefox Profiler profile"), TM_PROFILE_SAMPLED,
      g_strcmp0(weights, "tracing-ms") == 0 ? TM_WEIGHT_SECONDS : TM_WEIGHT_SAMPLES);
  session->sample_size = session->allocation_sample_size = by_vernier ? 1 : 0;
  return read_threads(session, profile, by_vernier, error);
}
