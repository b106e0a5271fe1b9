#include "thread-sample.h"

void sample_add_timed(TmSession *session, guint32 thread, const char *stack, TmThreadState state,
                      TmInterval times, guint32 request)
{
  guint32 plain = sample_add_stack(session, thread, stack, 0, 0);
  TmNode leaf = *tm_stack_table_node(&session->stacks, plain);
  TmSample sample = {times.start, (float)(times.end - times.start), .request = request};
  sample.node = tm_stack_table_child(&session->stacks, leaf.parent,
                                     tm_session_intern_state(session, leaf.location, state));
  tm_stack_table_node(&session->stacks, sample.node)->self += sample.weight;
  g_array_append_val(session->samples, sample);
}

void sample_add_states(TmSession *session, guint32 thread, TmInterval times, TmStateTimes shares)
{
  TmStateSlice slice = {{times.start, times.end, thread}, shares};
  for (int state = 0; state < TM_N_THREAD_STATES; state++)
    slice.times.seconds[state] *= (float)(times.end - times.start);
  g_array_append_val(session->slices[TM_SLICE_STATES], slice);
}

TmRequestSlice *sample_add_request(TmSession *session, guint32 thread, const char *label,
                                   TmInterval times, guint32 parent)
{
  GArray *parents = session->request_parents;
  if (parents->len == 0)
    g_array_append_vals(parents, &(guint32){0}, 1);
  TmSlice slice = {times.start, times.end, thread,
                   tm_string_table_intern(&session->strings, label)};
  TmRequestSlice *request =
      (TmRequestSlice *)tm_slices_add(session->slices[TM_SLICE_REQUEST], &slice);
  request->id = parents->len;
  g_array_append_val(parents, parent);
  return request;
}
