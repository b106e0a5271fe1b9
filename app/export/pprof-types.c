#include "export/pprof-types.h"

#include "analysis/objects/tally.h"
#include "core/hosts.h"
#include "export/stacks.h"

/* Stacks count descheduled time as running. For each thread, the part of that on a processor. */
static double *measure_processor_shares(const TmSession *session, TmInterval range)
{
  double *shares = g_new0(double, session->threads->len + 1);
  g_autofree double *wanted = g_new0(double, session->threads->len + 1);
  const GArray *slices = session->slices[TM_SLICE_STATES];
  for (guint i = 0; i < slices->len; i++) {
    const TmStateSlice *stay = tm_state_slice_at(slices, i);
    double inside = fmin(stay->slice.end, range.end) - fmax(stay->slice.start, range.start);
    if (!(inside > 0))
      continue;
    double part = inside / (stay->slice.end - stay->slice.start);
    const float *seconds = stay->times.seconds;
    shares[stay->slice.thread] += part * seconds[TM_THREAD_RUNNING];
    wanted[stay->slice.thread] +=
        part * (seconds[TM_THREAD_RUNNING] + seconds[TM_THREAD_DESCHEDULED]);
  }
  for (guint i = 0; i < session->threads->len; i++)
    shares[i] = wanted[i] > 0 ? shares[i] / wanted[i] : 1;
  return shares;
}

static gboolean has_running(const TmLabelledStacks *stacks)
{
  for (guint i = 0; i < stacks->rows->len; i++)
    if (g_array_index(stacks->rows, TmLabelledStack, i).running > 0)
      return TRUE;
  return FALSE;
}

/* An imported profile's seconds may be any clock's, unless it has waits in it. */
static void add_clocks(TmPprofTypes *types, const TmLabelledStacks *stacks)
{
  const TmSession *session = types->view->session;
  gboolean has_states = tm_session_stack_states(session) != TM_STACK_STATES_NONE;
  if (session->weight_unit != TM_WEIGHT_SECONDS || !(session->recorded || has_states))
    return;
  types->types[TM_PPROF_WALL] = (TmPprofTypeInfo){"wall", "nanoseconds"};
  types->period_type = TM_PPROF_WALL;
  if (!session->recorded || !has_states || !has_running(stacks))
    return;
  types->types[TM_PPROF_CPU] = (TmPprofTypeInfo){"cpu", "nanoseconds"};
  types->processor_shares = measure_processor_shares(session, tm_scope_times(&types->view->scope));
}

/* Sampled objects cannot be narrowed to a thread, a request or a state. */
static void add_objects(TmPprofTypeInfo *type, const char *name, TmObjectMeasure measure,
                        const TmExportJob *job)
{
  const TmStackView *view = job->view;
  if (!view->session->has_objects || view->scope.thread != TM_NONE || view->requests ||
      view->shape.state != TM_SHOW_ALL_STATES)
    return;
  TmProgress progress = tm_export_substep(job);
  g_autoptr(TmSession) stacks =
      tm_object_stacks_new(view->session, &view->scope, measure, &progress, NULL);
  TmStackShape shape = view->shape;
  shape.keeps_leaves = TRUE;
  TmStackView *objects =
      stacks ? tm_stack_view_new_shaped(stacks, &TM_SCOPE_WHOLE, job->request->filters, &shape,
                                        &progress, NULL)
             : NULL;
  if (objects)
    *type = (TmPprofTypeInfo){name, "bytes", objects};
}

/* A trace misses nothing, which pprof says with a period of one. */
static guint64 find_period(const TmStackView *view)
{
  const TmSession *session = view->session;
  if (view->has_calls)
    return 1;
  return tm_whole_weight(
      session, session->recorded ? session->settings->interval_us / 1e6 : session->sample_size,
      1e9);
}

static void find_times(TmPprofTypes *types)
{
  const TmSession *session = types->view->session;
  const TmScope *scope = &types->view->scope;
  if (session->clock != TM_CLOCK_WALL)
    return;
  const TmHost *host = tm_process_host(session, scope->process);
  TmInterval whole = host ? host->times : (TmInterval){session->start, session->end};
  double start = CLAMP(scope->from, whole.start, whole.end);
  double end = CLAMP(scope->to, start, whole.end);
  /* Readers divide by it, so the time between hosts does not count. */
  double duration = tm_session_is_merged(session)
                        ? tm_hosts_covered_time(session, (TmInterval){start, end})
                        : end - start;
  types->duration = tm_whole_number(duration * 1e9);
  if (session->started_at > 0)
    types->start = (guint64)session->started_at * 1000 + tm_whole_number(start * 1e9);
}

TmPprofTypes tm_pprof_types_new(const TmExportJob *job, const TmLabelledStacks *stacks)
{
  static const TmPprofTypeInfo WEIGHTS[] = {
      [TM_WEIGHT_SECONDS] = {"time", "nanoseconds"},
      [TM_WEIGHT_SAMPLES] = {"samples", "count"},
      [TM_WEIGHT_BYTES] = {"space", "bytes"},
  };
  const TmStackView *view = job->view;
  TmPprofTypes types = {view, .period_type = TM_PPROF_WEIGHT, .period = find_period(view)};
  if (view->has_calls)
    types.types[TM_PPROF_CALLS] = (TmPprofTypeInfo){"calls", "count"};
  if (view->has_allocations)
    types.types[TM_PPROF_ALLOC_OBJECTS] = (TmPprofTypeInfo){"alloc_objects", "count"};
  types.types[TM_PPROF_WEIGHT] = WEIGHTS[view->session->weight_unit];
  add_clocks(&types, stacks);
  add_objects(&types.types[TM_PPROF_ALLOC_SPACE], "alloc_space", TM_OBJECTS_ALLOCATED, job);
  add_objects(&types.types[TM_PPROF_INUSE_SPACE], "inuse_space", TM_OBJECTS_ALIVE, job);
  find_times(&types);
  return types;
}

void tm_pprof_types_clear(TmPprofTypes *types)
{
  for (TmPprofType type = 0; type < TM_N_PPROF_TYPES; type++)
    g_clear_pointer(&types->types[type].objects, tm_stack_view_unref);
  g_clear_pointer(&types->processor_shares, g_free);
}

guint64 tm_pprof_value(const TmPprofTypes *types, TmPprofType type, const TmStackView *view,
                       const TmLabelledStack *row)
{
  if (view != (types->types[type].objects ? types->types[type].objects : types->view))
    return 0;
  switch (type) {
  case TM_PPROF_CALLS:
    return row->calls;
  case TM_PPROF_ALLOC_OBJECTS:
    return tm_whole_number(row->allocations);
  case TM_PPROF_CPU:
    return tm_whole_number(row->running * types->processor_shares[row->thread] * 1e9);
  default:
    return tm_whole_weight(view->session, row->self, 1e9);
  }
}
