#include "analysis/profile/suspension.h"

#include "analysis/profile/gvl-sweep.h"
#include "analysis/profile/stack-view.h"

/* Of a request's time. */
#define MUCH 0.25
/* Of the requests that waited much. */
#define MOST_EXAMINED 200
#define ROUNDING 1e-6

typedef struct {
  const TmSession *session;
  const GArray *requests;
  guint32 *node_threads;
  GArray *blames;               /* TmGvlBlame; NULL if only the time is wanted */
  const TmRequestSlice **by_id; /* only with those */
  guint32 n_ids;
} Search;

static gboolean requests_interleave(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  g_autofree double *ends = g_new0(double, session->threads->len + 1);
  for (guint row = 0; row < requests->len; row++) {
    const TmRequestSlice *request = tm_request_slice_at(requests, row);
    const TmSlice *slice = &request->slice;
    if (slice->unfinished || tm_request_parent(session, request->id) != 0)
      continue;
    if (slice->start + ROUNDING < ends[slice->thread])
      return TRUE;
    ends[slice->thread] = slice->end;
  }
  return FALSE;
}

gboolean tm_session_switches_fibers(const TmSession *session)
{
  static const char *const SIGNS[] = {"Fiber#resume", "Fiber#transfer", "Fiber.yield",
                                      "Async::", "IO::Event::"};
  for (guint32 i = 0; i < session->methods->len; i++)
    for (gsize sign = 0; sign < G_N_ELEMENTS(SIGNS); sign++)
      if (g_str_has_prefix(tm_session_method(session, i)->name, SIGNS[sign]))
        return TRUE;
  return requests_interleave(session);
}

static double wait_of(const TmRequestSlice *request)
{
  return request->times.seconds[TM_THREAD_BLOCKED] + request->times.seconds[TM_THREAD_WAITING];
}

static gboolean are_related(const TmSession *session, guint32 id, guint32 other)
{
  return other != 0 && tm_request_is_within(session, MAX(id, other), MIN(id, other));
}

static void blame(Search *search, guint32 thread, guint32 id, guint32 node, double seconds)
{
  while (tm_request_parent(search->session, id) != 0)
    id = tm_request_parent(search->session, id);
  const TmRequestSlice *other = id != 0 && id < search->n_ids ? search->by_id[id] : NULL;
  TmGvlBlame found = {thread, other ? other->slice.label : TM_NONE, node, seconds};
  g_array_append_val(search->blames, found);
}

static guint first_from(const GArray *rows, double time)
{
  return tm_count_before(rows->data, g_array_get_element_size((GArray *)rows), rows->len, time);
}

/* Returns the seconds of its thread's samples that are not its own. One that reaches over either
 * end of the request may just be a neighbour's, and does not count. */
static double walk_samples(Search *search, const TmRequestSlice *request)
{
  const TmSession *session = search->session;
  const TmSlice *slice = &request->slice;
  double seconds = 0;
  for (guint i = first_from(session->samples, slice->start); i < session->samples->len; i++) {
    const TmSample *sample = &g_array_index(session->samples, TmSample, i);
    if (sample->start >= slice->end)
      break;
    if (search->node_threads[sample->node] != slice->thread ||
        sample->start + sample->weight > slice->end ||
        are_related(session, request->id, sample->request))
      continue;
    seconds += sample->weight;
    /* Outside requests, a thread that waits is the scheduler with nothing to do. */
    const TmNode *node = tm_stack_table_node(&session->stacks, sample->node);
    if (search->blames &&
        (sample->request != 0 || tm_node_state_choice(session, node) == TM_SHOW_RUNNING))
      blame(search, slice->thread, sample->request, sample->node, sample->weight);
  }
  return seconds;
}

/* Of a request without samples, it is only sure when it ran if it lies wholly within this one. */
static void walk_unsampled(Search *search, const TmRequestSlice *request)
{
  const TmSession *session = search->session;
  const TmSlice *slice = &request->slice;
  for (guint row = first_from(search->requests, slice->start); row < search->requests->len; row++) {
    const TmRequestSlice *other = tm_request_slice_at(search->requests, row);
    if (other->slice.start >= slice->end)
      break;
    const float *seconds = other->times.seconds;
    if (other->slice.thread == slice->thread && other->slice.end <= slice->end &&
        !other->slice.unfinished && (other->uncollected || session->samples->len == 0) &&
        tm_request_parent(session, other->id) == 0 && !are_related(session, request->id, other->id))
      blame(search, slice->thread, other->id, TM_NONE,
            seconds[TM_THREAD_RUNNING] + seconds[TM_THREAD_DESCHEDULED] + seconds[TM_THREAD_GC]);
  }
}

TmGvlHolders *tm_find_other_fibers(const TmSession *session, const GArray *rows)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  guint32 n_ids = 0;
  for (guint row = 0; row < requests->len; row++)
    n_ids = MAX(n_ids, tm_request_slice_at(requests, row)->id + 1);
  g_autofree const TmRequestSlice **by_id = g_new0(const TmRequestSlice *, n_ids + 1);
  for (guint row = 0; row < requests->len; row++)
    by_id[tm_request_slice_at(requests, row)->id] = tm_request_slice_at(requests, row);
  g_autofree guint32 *node_threads = tm_session_node_threads(session);
  g_autoptr(GArray) blames = g_array_new(FALSE, FALSE, sizeof(TmGvlBlame));
  Search search = {session, requests, node_threads, blames, by_id, n_ids};
  double waited = 0;
  for (guint i = 0; i < rows->len; i++) {
    const TmRequestSlice *request = tm_request_slice_at(requests, g_array_index(rows, guint32, i));
    guint first = blames->len;
    walk_samples(&search, request);
    walk_unsampled(&search, request);
    /* Samples are estimates, and may add up to more than the wait. */
    double busy = 0;
    for (guint b = first; b < blames->len; b++)
      busy += g_array_index(blames, TmGvlBlame, b).seconds;
    for (guint b = first; b < blames->len && busy > wait_of(request); b++)
      g_array_index(blames, TmGvlBlame, b).seconds *= wait_of(request) / busy;
    waited += wait_of(request);
  }
  return tm_gvl_holders_from_blames(session, blames, waited);
}

gboolean tm_requests_were_suspended(const TmSession *session, const TmRequestSet *requests)
{
  if (!tm_session_switches_fibers(session))
    return FALSE;
  g_autofree guint32 *node_threads = tm_session_node_threads(session);
  Search search = {session, session->slices[TM_SLICE_REQUEST], node_threads};
  double surplus = 0;
  for (guint row = 0, examined = 0; row < search.requests->len && examined < MOST_EXAMINED; row++) {
    const TmRequestSlice *request = tm_request_slice_at(search.requests, row);
    double much = MUCH * (request->slice.end - request->slice.start);
    if (!tm_request_set_holds(requests, request->id) || !(wait_of(request) > much))
      continue;
    examined++;
    surplus += walk_samples(&search, request) - much;
  }
  return surplus > 0;
}
