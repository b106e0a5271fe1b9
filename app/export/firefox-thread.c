#include "export/firefox-thread.h"

#include "core/hosts.h"
#include "core/library-path.h"
#include "export/stacks.h"

/* A thread's strings are the names of GCs, a name and a file for each of its functions, and the
 * names of its other markers. */
#define FIRST_METHOD_STRING TM_FIREFOX_N_GC_NAMES

typedef struct {
  TmJson *json;
  const TmSession *session;
  const TmStackView *view;
  guint32 root, n_stacks; /* the thread's nodes in the view */
  const GArray *samples;  /* TmSample */
  TmMethodList functions;
  GArray *categories;    /* of the functions */
  TmStackTable waits;    /* a row's `parent` is a stack, and its `location` a category */
  GArray *sample_stacks; /* guint32 */
} Thread;

/* One value of a column; NAN is null. */
typedef double Cell(Thread *thread, guint index);

static void write_column(Thread *thread, const char *key, guint length, Cell *cell, double constant)
{
  tm_json_begin_array(thread->json, key);
  for (guint i = 0; i < length; i++)
    tm_firefox_write_cell(thread->json, cell ? cell(thread, i) : constant);
  tm_json_end_array(thread->json);
}

static void begin_table(Thread *thread, const char *key, guint length)
{
  tm_json_begin_object(thread->json, key);
  tm_json_integer(thread->json, "length", length);
}

static const TmNode *stack_node(const Thread *thread, guint index)
{
  return tm_stack_table_node(&thread->view->stacks, thread->root + index);
}

static const TmMethod *function_method(const Thread *thread, guint index)
{
  return tm_session_method(thread->session,
                           g_array_index(thread->functions.methods, guint32, index));
}

/* A sample's category is that of its innermost frame, so one that waits needs a stack and a frame
 * of their own. Those follow the others. */
static void find_waits(Thread *thread)
{
  for (guint i = 0; i < thread->samples->len; i++) {
    guint32 node = g_array_index(thread->samples, TmSample, i).node;
    const TmNode *source = tm_stack_table_node(&thread->session->stacks, node);
    TmThreadState state = tm_node_state(thread->session, source);
    guint32 stack = thread->view->node_of[node] - thread->root;
    if (state > TM_THREAD_RUNNING &&
        tm_node_method(thread->session, stack_node(thread, stack)) != TM_METHOD_GC)
      stack = thread->n_stacks +
              tm_stack_table_child(&thread->waits, stack, tm_firefox_state_category(state));
    g_array_append_val(thread->sample_stacks, stack);
  }
}

static const TmNode *wait_at(const Thread *thread, guint index)
{
  return tm_stack_table_node(&thread->waits, index);
}

static guint stack_function(Thread *thread, guint index)
{
  return tm_method_list_number(&thread->functions,
                               tm_node_method(thread->session, stack_node(thread, index)));
}

static double stack_frame(Thread *thread, guint index)
{
  return index < thread->n_stacks ? stack_function(thread, index)
                                  : thread->functions.methods->len + index - thread->n_stacks;
}

static double stack_prefix(Thread *thread, guint index)
{
  index = index < thread->n_stacks ? index : wait_at(thread, index - thread->n_stacks)->parent;
  return index ? (double)(stack_node(thread, index)->parent - thread->root) : NAN;
}

static double frame_function(Thread *thread, guint index)
{
  guint n_functions = thread->functions.methods->len;
  return index < n_functions ? index
                             : stack_function(thread, wait_at(thread, index - n_functions)->parent);
}

static double frame_category(Thread *thread, guint index)
{
  guint n_functions = thread->functions.methods->len;
  return index < n_functions ? g_array_index(thread->categories, TmFirefoxCategory, index)
                             : wait_at(thread, index - n_functions)->location;
}

static double stack_category(Thread *thread, guint index)
{
  return frame_category(thread, (guint)stack_frame(thread, index));
}

static double function_name(Thread *thread, guint index)
{
  return FIRST_METHOD_STRING + 2.0 * index;
}

static double function_file(Thread *thread, guint index)
{
  return function_method(thread, index)->file ? function_name(thread, index) + 1 : NAN;
}

static double function_line(Thread *thread, guint index)
{
  guint32 line = function_method(thread, index)->line;
  return line ? (double)line : NAN;
}

/* Without timestamps or states, each stack is one sample at the start of the session. */
static double sample_stack(Thread *thread, guint index)
{
  return thread->samples->len ? g_array_index(thread->sample_stacks, guint32, index) : index;
}

static double sample_time(Thread *thread, guint index)
{
  const GArray *samples = thread->samples;
  return tm_firefox_milliseconds(samples->len ? g_array_index(samples, TmSample, index).start
                                              : thread->session->start);
}

static double sample_weight(Thread *thread, guint index)
{
  double weight = thread->samples->len ? g_array_index(thread->samples, TmSample, index).weight
                                       : stack_node(thread, index)->self;
  return thread->session->weight_unit == TM_WEIGHT_SECONDS ? tm_firefox_milliseconds(weight)
                                                           : weight;
}

static void categorize(Thread *thread)
{
  for (guint i = 0; i < thread->functions.methods->len; i++) {
    const char *file = function_method(thread, i)->file;
    TmFirefoxCategory category = !file                      ? TM_FIREFOX_OTHER
                                 : tm_path_is_library(file) ? TM_FIREFOX_LIBRARY
                                                            : TM_FIREFOX_APPLICATION;
    if (g_array_index(thread->functions.methods, guint32, i) == TM_METHOD_GC)
      category = TM_FIREFOX_GC;
    g_array_append_val(thread->categories, category);
  }
}

static void write_stacks(Thread *thread)
{
  find_waits(thread);
  guint length = thread->n_stacks + thread->waits.nodes->len;
  begin_table(thread, "stackTable", length);
  write_column(thread, "frame", length, stack_frame, 0);
  categorize(thread);
  write_column(thread, "prefix", length, stack_prefix, 0);
  write_column(thread, "category", length, stack_category, 0);
  write_column(thread, "subcategory", length, NULL, 0);
  tm_json_end_object(thread->json);

  length = thread->samples->len ? thread->samples->len : thread->n_stacks;
  begin_table(thread, "samples", length);
  write_column(thread, "stack", length, sample_stack, 0);
  write_column(thread, "time", length, sample_time, 0);
  write_column(thread, "weight", length, sample_weight, 0);
  const char *const types[] = {"tracing-ms", "samples", "bytes"};
  tm_json_string(thread->json, "weightType", types[thread->session->weight_unit]);
  tm_json_end_object(thread->json);
}

/* Each function has a frame of the same index. */
static void write_functions(Thread *thread)
{
  guint length = thread->functions.methods->len + thread->waits.nodes->len;
  begin_table(thread, "frameTable", length);
  write_column(thread, "func", length, frame_function, 0);
  write_column(thread, "category", length, frame_category, 0);
  write_column(thread, "subcategory", length, NULL, 0);
  write_column(thread, "address", length, NULL, -1);
  write_column(thread, "inlineDepth", length, NULL, 0);
  const char *const unknown[] = {"nativeSymbol", "innerWindowID", "implementation", "line",
                                 "column"};
  for (gsize i = 0; i < G_N_ELEMENTS(unknown); i++)
    write_column(thread, unknown[i], length, NULL, NAN);
  tm_json_end_object(thread->json);

  length = thread->functions.methods->len;
  begin_table(thread, "funcTable", length);
  write_column(thread, "name", length, function_name, 0);
  write_column(thread, "fileName", length, function_file, 0);
  write_column(thread, "lineNumber", length, function_line, 0);
  write_column(thread, "columnNumber", length, NULL, NAN);
  write_column(thread, "resource", length, NULL, -1);
  for (int column = 0; column < 2; column++) {
    tm_json_begin_array(thread->json, column ? "relevantForJS" : "isJS");
    for (guint i = 0; i < length; i++)
      tm_json_boolean(thread->json, NULL, frame_category(thread, i) == TM_FIREFOX_APPLICATION);
    tm_json_end_array(thread->json);
  }
  tm_json_end_object(thread->json);
}

static void write_strings(Thread *thread, const TmStringTable *marker_names)
{
  tm_json_begin_array(thread->json, "stringArray");
  for (int i = 0; TM_FIREFOX_GC_NAMES[i]; i++)
    tm_json_string(thread->json, NULL, TM_FIREFOX_GC_NAMES[i]);
  for (guint i = 0; i < thread->functions.methods->len; i++) {
    const TmMethod *method = function_method(thread, i);
    tm_json_string(thread->json, NULL, method->name);
    tm_json_string(thread->json, NULL, method->file ? method->file : "");
  }
  for (guint i = 0; i < marker_names->texts->len; i++)
    tm_json_string(thread->json, NULL, tm_string_table_text(marker_names, i));
  tm_json_end_array(thread->json);
}

static void write_empty_table(Thread *thread, const char *key, const char *const *columns)
{
  begin_table(thread, key, 0);
  for (; *columns; columns++)
    write_column(thread, *columns, 0, NULL, 0);
  tm_json_end_object(thread->json);
}

void tm_firefox_write_thread(const TmExportJob *job, TmJson *json, const TmFirefoxThread *source)
{
  TmViewThread stacks = source->stacks ? *source->stacks : (TmViewThread){0};
  Thread thread = {json,        job->request->session,    job->view,
                   stacks.root, stacks.end - stacks.root, source->samples};
  guint32 process = source->process;
  gint64 known_pid = tm_session_process(thread.session, process)->pid;
  g_autofree char *pid =
      known_pid ? tm_process_id(thread.session, process) : g_strdup_printf("%u", process);
  g_autofree char *title = tm_process_title(thread.session, process);
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "name", source->name);
  tm_json_string(json, "processName", title);
  tm_json_string(json, "processType", "default");
  tm_json_string(json, "pid", pid);
  tm_json_integer(json, "tid", source->tid);
  tm_json_boolean(json, "isMainThread", source->markers.gcs != NULL);
  tm_json_boolean(json, "showMarkersInTimeline", TRUE);
  tm_json_integer(json, "processStartupTime", 0);
  tm_json_integer(json, "registerTime", 0);
  tm_json_string(json, "processShutdownTime", NULL);
  tm_json_string(json, "unregisterTime", NULL);
  write_column(&thread, "pausedRanges", 0, NULL, 0);

  g_autoptr(GArray) categories = g_array_new(FALSE, FALSE, sizeof(TmFirefoxCategory));
  g_autoptr(GArray) sample_stacks = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_auto(TmStringTable) marker_names;
  tm_string_table_init(&marker_names);
  tm_stack_table_init(&thread.waits);
  thread.sample_stacks = sample_stacks;
  thread.categories = categories;
  thread.functions = tm_method_list_new();
  write_stacks(&thread);
  write_functions(&thread);
  tm_firefox_write_markers(json, thread.session, &source->markers, &marker_names,
                           FIRST_METHOD_STRING + 2 * thread.functions.methods->len);
  write_strings(&thread, &marker_names);
  write_empty_table(&thread, "resourceTable",
                    (const char *[]){"lib", "name", "host", "type", NULL});
  write_empty_table(&thread, "nativeSymbols",
                    (const char *[]){"libIndex", "address", "name", "functionSize", NULL});
  tm_method_list_clear(&thread.functions);
  tm_stack_table_clear(&thread.waits);
  tm_json_end_object(json);
}
