#include "analysis/objects/passing.h"

#include "core/hosts.h"

/* Of the recording. */
#define LONGEST_REQUEST 0.1

GArray *tm_request_ends_new(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST], *parents = session->request_parents;
  GArray *ends = g_array_new(FALSE, TRUE, sizeof(double));
  g_array_set_size(ends, parents->len);
  double *end_of = (double *)ends->data;
  for (guint i = 0; i < requests->len; i++) {
    const TmSlice *slice = tm_slice_at(requests, i);
    guint32 id = ((const TmRequestSlice *)slice)->id;
    double whole =
        tm_process_recording_length(session, tm_session_thread(session, slice->thread)->process);
    if (id < ends->len && slice->end - slice->start <= LONGEST_REQUEST * whole)
      end_of[id] = slice->end;
  }
  for (guint32 id = 1; id < ends->len; id++) {
    guint32 parent = g_array_index(parents, guint32, id);
    if (parent > 0 && parent < id)
      end_of[id] = fmax(end_of[id], end_of[parent]);
  }
  return ends;
}

gboolean tm_object_is_passing(const GArray *request_ends, const GArray *censuses,
                              const TmObjectSample *object, double time)
{
  if (object->request == 0 || object->request >= request_ends->len)
    return FALSE;
  double end = g_array_index(request_ends, double, object->request);
  if (end < time)
    return FALSE;
  guint next = tm_count_until(censuses, end);
  return next == censuses->len || !tm_census_counts(tm_census_at(censuses, next), object);
}
