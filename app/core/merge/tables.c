/* Copies one input's tables to the end of the merged session's, with new numbers and times. */
#include "core/heap-snapshot.h"
#include "core/merge/steps.h"

#include <string.h>

typedef struct {
  TmSession *to, *from;
  double shift;
  const guint16 *collectors;
  /* What is added to the numbers of things that inputs never share. */
  guint32 process, thread, node, request, stall, object;
  /* The new numbers of things that they do, by the old. */
  guint32 *strings, *locations, *triggers;
} Copy;

/* Returns the index of the first new row. */
static guint append_rows(GArray *to, const GArray *from)
{
  return g_array_append_vals(to, from->data, from->len)->len - from->len;
}

/* For rows that own things, which the input then no longer frees. */
static guint move_rows(GArray *to, GArray *from)
{
  guint first = append_rows(to, from);
  g_free(g_array_steal(from, NULL));
  return first;
}

static guint32 look_up(const guint32 *numbers, guint32 old)
{
  return old == TM_NONE ? TM_NONE : numbers[old];
}

static guint32 new_request(const Copy *copy, guint32 id)
{
  return id == 0 ? 0 : id + copy->request;
}

static guint32 *unite_strings(TmSession *to, const TmSession *from)
{
  guint32 *numbers = g_new(guint32, from->strings.texts->len);
  for (guint32 i = 0; i < from->strings.texts->len; i++)
    numbers[i] = tm_string_table_intern(&to->strings, tm_string_table_text(&from->strings, i));
  return numbers;
}

static guint32 *unite_locations(TmSession *to, const TmSession *from)
{
  g_autofree guint32 *methods = g_new(guint32, from->methods->len);
  for (guint32 i = 0; i < from->methods->len; i++) {
    const TmMethod *method = tm_session_method(from, i);
    methods[i] = tm_session_intern_method(to, method->name, method->file, method->line);
    TmMethod *united = tm_session_method(to, methods[i]);
    if (!united->compiled)
      united->compiled = g_strdup(method->compiled);
  }
  guint32 *numbers = g_new(guint32, from->locations->len);
  for (guint32 i = 0; i < from->locations->len; i++) {
    const TmLocation *location = tm_session_location(from, i);
    guint32 line = tm_session_intern_location(to, methods[location->method], location->line);
    numbers[i] = tm_session_intern_state(to, line, location->state);
  }
  return numbers;
}

static guint32 *unite_triggers(TmSession *to, const TmSession *from, const guint32 *locations)
{
  guint32 *numbers = g_new0(guint32, from->triggers.nodes->len);
  for (guint32 i = 0; i < from->triggers.nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(&from->triggers, i);
    if (node->parent != TM_NONE)
      numbers[i] =
          tm_stack_table_child(&to->triggers, numbers[node->parent], locations[node->location]);
  }
  return numbers;
}

static void shift_counters(const Copy *copy, GArray *counters)
{
  for (guint i = 0; counters && i < counters->len; i++) {
    TmCounter *counter = &g_array_index(counters, TmCounter, i);
    counter->name = copy->strings[counter->name];
    for (guint at = 0; at < counter->points->len; at++)
      g_array_index(counter->points, TmPoint, at).time += copy->shift;
  }
}

static void move_processes(const Copy *copy)
{
  TmSession *to = copy->to;
  for (guint i = move_rows(to->processes, copy->from->processes); i < to->processes->len; i++) {
    TmProcess *process = tm_session_process(to, i);
    process->host = to->hosts->len - 1;
    process->start += copy->shift;
    process->end += copy->shift;
    process->followed_until += copy->shift;
    shift_counters(copy, process->counters);
    if (to->profile == TM_PROFILE_NONE)
      process->sampled = process->overdue = 0;
  }
  for (guint i = move_rows(to->threads, copy->from->threads); i < to->threads->len; i++) {
    tm_session_thread(to, i)->process += copy->process;
    tm_session_thread(to, i)->root += copy->node;
  }
}

/* Sampled objects need their stacks even where methods are left out. */
static void copy_stacks(const Copy *copy)
{
  GArray *nodes = copy->to->stacks.nodes;
  for (guint i = append_rows(nodes, copy->from->stacks.nodes); i < nodes->len; i++) {
    TmNode *node = &g_array_index(nodes, TmNode, i);
    if (node->parent != TM_NONE)
      node->parent += copy->node;
    node->location = copy->locations[node->location];
    if (copy->to->profile == TM_PROFILE_NONE)
      *node = (TmNode){node->parent, node->location};
    if (!copy->to->has_allocations)
      node->allocations = 0;
  }
}

static void copy_samples(const Copy *copy, GArray *to, const GArray *from)
{
  for (guint i = append_rows(to, from); i < to->len; i++) {
    TmSample *sample = &g_array_index(to, TmSample, i);
    sample->start += copy->shift;
    sample->node += copy->node;
    sample->request = new_request(copy, sample->request);
  }
}

static void copy_gcs(const Copy *copy)
{
  TmGcTable *to = &copy->to->gcs;
  const TmGcTable *from = &copy->from->gcs;
  guint32 first = to->length;
  if (from->length == 0)
    return;
  tm_gc_table_extend(to, from->length);
  for (guint i = 0; i < from->n_present; i++) {
    TmGcField field = from->present[i];
    if (!to->columns[field])
      tm_gc_table_add_column(to, field);
    memcpy(to->columns[field] + first, from->columns[field], from->length * sizeof(double));
  }
  g_autofree guint16 *causes = g_new(guint16, from->causes->len);
  for (guint i = 0; i < from->causes->len; i++)
    causes[i] = tm_gc_table_intern_cause(to, tm_gc_table_cause(from, (guint16)i));
  for (guint32 row = 0; row < from->length; row++) {
    TmGc gc = from->rows[row];
    gc.process += copy->process;
    gc.thread = gc.thread == TM_NONE ? TM_NONE : gc.thread + copy->thread;
    gc.first_stall += copy->stall;
    gc.trigger = look_up(copy->triggers, gc.trigger);
    gc.gc_by = causes[gc.gc_by];
    gc.major_by = causes[gc.major_by];
    to->rows[first + row] = gc;
    to->columns[TM_GC_START][first + row] += copy->shift;
  }
  GArray *stalls = copy->to->stalls;
  for (guint i = append_rows(stalls, copy->from->stalls); i < stalls->len; i++)
    g_array_index(stalls, TmStall, i).start += copy->shift;
}

static void copy_slices(const Copy *copy, TmSliceKind kind)
{
  GArray *slices = copy->to->slices[kind];
  for (guint row = append_rows(slices, copy->from->slices[kind]); row < slices->len; row++) {
    TmSlice *slice = tm_slice_at(slices, row);
    slice->start += copy->shift;
    slice->end += copy->shift;
    slice->thread += copy->thread;
    slice->label = look_up(copy->strings, slice->label);
    if (kind == TM_SLICE_CALL) {
      slice->collector = copy->collectors[slice->collector];
    } else if (kind == TM_SLICE_REQUEST) {
      TmRequestSlice *request = tm_request_slice_at(slices, row);
      request->id = new_request(copy, request->id);
    } else if (kind == TM_SLICE_QUERY) {
      TmQuerySlice *query = tm_query_slice_at(slices, row);
      query->request = new_request(copy, query->request);
      query->caller = look_up(copy->triggers, query->caller);
    }
  }
}

static void copy_request_parents(const Copy *copy)
{
  guint count = copy->from->request_parents->len;
  if (count > 0)
    g_array_set_size(copy->to->request_parents, copy->request + count);
  for (guint32 id = 1; id < count; id++)
    g_array_index(copy->to->request_parents, guint32, new_request(copy, id)) =
        new_request(copy, tm_request_parent(copy->from, id));
}

static void copy_objects(const Copy *copy)
{
  GArray *samples = copy->to->object_samples, *resizes = copy->to->object_resizes;
  for (guint i = append_rows(samples, copy->from->object_samples); i < samples->len; i++) {
    TmObjectSample *object = &g_array_index(samples, TmObjectSample, i);
    object->born += copy->shift;
    object->freed += copy->shift;
    object->node += copy->node;
    object->class_name = copy->strings[object->class_name];
    object->request = new_request(copy, object->request);
  }
  for (guint i = append_rows(resizes, copy->from->object_resizes); i < resizes->len; i++) {
    g_array_index(resizes, TmObjectResize, i).time += copy->shift;
    g_array_index(resizes, TmObjectResize, i).sample += copy->object;
  }
}

static void move_heap_snapshots(const Copy *copy)
{
  GArray *snapshots = copy->to->heap_snapshots;
  for (guint i = move_rows(snapshots, copy->from->heap_snapshots); i < snapshots->len; i++) {
    tm_session_heap_snapshot(copy->to, i)->time += copy->shift;
    tm_session_heap_snapshot(copy->to, i)->process += copy->process;
  }
}

void tm_merge_tables(TmSession *merged, TmSession *input, double shift, const guint16 *collectors)
{
  g_autofree guint32 *strings = unite_strings(merged, input);
  g_autofree guint32 *locations = unite_locations(merged, input);
  g_autofree guint32 *triggers = unite_triggers(merged, input, locations);
  const Copy copy = {.to = merged,
                     .from = input,
                     .shift = shift,
                     .collectors = collectors,
                     .process = merged->processes->len,
                     .thread = merged->threads->len,
                     .node = merged->stacks.nodes->len,
                     .request = MAX(merged->request_parents->len, 1) - 1,
                     .stall = merged->stalls->len,
                     .object = merged->object_samples->len,
                     .strings = strings,
                     .locations = locations,
                     .triggers = triggers};
  move_processes(&copy);
  copy_stacks(&copy);
  copy_gcs(&copy);
  for (TmSliceKind kind = 0; kind < TM_N_SLICE_KINDS; kind++)
    copy_slices(&copy, kind);
  copy_request_parents(&copy);
  if (merged->profile != TM_PROFILE_NONE)
    copy_samples(&copy, merged->samples, input->samples);
  if (merged->has_allocations)
    copy_samples(&copy, merged->allocation_samples, input->allocation_samples);
  if (merged->has_objects)
    copy_objects(&copy);
  move_heap_snapshots(&copy);
}
