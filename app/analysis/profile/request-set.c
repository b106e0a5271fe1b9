#include "analysis/profile/request-set.h"

#include "core/error.h"

#include <glib/gi18n.h>

static TmRequestSet *new_empty_set(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  guint32 n_ids = MAX(session->request_parents->len, 1);
  for (guint row = 0; row < requests->len; row++)
    n_ids = MAX(n_ids, tm_request_slice_at(requests, row)->id + 1);
  TmRequestSet *set = g_atomic_rc_box_alloc0(sizeof *set + n_ids * sizeof *set->holds);
  set->n_ids = n_ids;
  return set;
}

static void add_id(TmRequestSet *set, guint32 id)
{
  if (id == 0 || id >= set->n_ids || set->holds[id])
    return;
  set->holds[id] = true;
  set->count++;
}

static TmRequestSet *add_inner_requests(TmRequestSet *set, const TmSession *session)
{
  for (guint32 id = 1; id < set->n_ids; id++)
    set->holds[id] |= tm_request_set_holds(set, tm_request_parent(session, id));
  return set;
}

TmRequestSet *tm_request_set_new(const TmSession *session, const guint32 *ids, guint n_ids)
{
  TmRequestSet *set = new_empty_set(session);
  for (guint i = 0; i < n_ids; i++)
    add_id(set, ids[i]);
  return add_inner_requests(set, session);
}

TmRequestSet *tm_request_set_of_rows(const TmSession *session, const GArray *rows)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  TmRequestSet *set = new_empty_set(session);
  for (guint i = 0; i < rows->len; i++)
    add_id(set, tm_request_slice_at(requests, g_array_index(rows, guint32, i))->id);
  return add_inner_requests(set, session);
}

static gboolean is_candidate(const TmSession *session, const TmScope *scope,
                             const TmRequestSlice *request)
{
  const TmRequestChoice *choice = &scope->requests;
  const TmSlice *slice = &request->slice;
  if (choice->id != 0)
    return request->id == choice->id;
  if ((choice->has_label && slice->label != choice->label) || slice->start > scope->to ||
      slice->nested || (request->uncollected && !scope->all_collections) ||
      (scope->process != TM_NONE &&
       scope->process != tm_session_thread(session, slice->thread)->process))
    return FALSE;
  return choice->slowest > 0 ? !slice->unfinished && slice->start >= scope->from
                             : slice->end >= scope->from;
}

typedef struct {
  double latency;
  guint32 label, id;
} Candidate;

static gint compare_candidates(gconstpointer a, gconstpointer b)
{
  const Candidate *left = a, *right = b;
  if (left->label != right->label)
    return left->label < right->label ? -1 : 1;
  return (left->latency < right->latency) - (left->latency > right->latency);
}

static void add_slowest(TmRequestSet *set, GArray *candidates, double share)
{
  g_array_sort(candidates, compare_candidates);
  const Candidate *all = (const Candidate *)candidates->data;
  for (guint first = 0, end = 0; first < candidates->len; first = end) {
    while (end < candidates->len && all[end].label == all[first].label)
      end++;
    for (guint i = 0; i < MAX(tm_count_slowest(end - first, share), 1); i++)
      add_id(set, all[first + i].id);
  }
}

TmRequestSet *tm_request_set_choose(const TmSession *session, const TmScope *scope)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  TmRequestSet *set = new_empty_set(session);
  g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(Candidate));
  for (guint row = 0; row < requests->len; row++) {
    const TmRequestSlice *request = tm_request_slice_at(requests, row);
    if (!is_candidate(session, scope, request))
      continue;
    Candidate candidate = {request->slice.end - request->slice.start, request->slice.label,
                           request->id};
    if (scope->requests.slowest > 0)
      g_array_append_val(ranked, candidate);
    else
      add_id(set, request->id);
  }
  add_slowest(set, ranked, scope->requests.slowest);
  return add_inner_requests(set, session);
}

TmRequestSet *tm_request_set_ref(TmRequestSet *set)
{
  return g_atomic_rc_box_acquire(set);
}

void tm_request_set_unref(TmRequestSet *set)
{
  g_atomic_rc_box_release(set);
}

gboolean tm_session_check_request_stacks(const TmSession *session, GError **error)
{
  const char *reason = NULL;
  if (session->slices[TM_SLICE_REQUEST]->len == 0 && !session->partly_read)
    reason = _("This session has no requests.");
  else if (session->profile == TM_PROFILE_TRACED)
    reason = _("Traced methods have no timestamps, so they cannot be narrowed to requests. Record "
               "in sample mode.");
  if (reason)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE, reason);
  return !reason;
}

const TmRequestSlice *tm_session_find_request(const TmSession *session, guint32 id)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  for (guint row = 0; row < requests->len; row++)
    if (tm_request_slice_at(requests, row)->id == id)
      return tm_request_slice_at(requests, row);
  return NULL;
}

const char *tm_request_choice_label(const TmRequestChoice *choice, const TmSession *session)
{
  const TmRequestSlice *request = choice->id ? tm_session_find_request(session, choice->id) : NULL;
  if (!request && !choice->has_label)
    return NULL;
  return tm_string_table_text(&session->strings, request ? request->slice.label : choice->label);
}

TmRequestChoice tm_request_choice_carry(const TmSession *from, TmRequestChoice choice,
                                        const TmSession *to)
{
  if (choice.has_label)
    choice.label =
        tm_string_table_find(&to->strings, tm_string_table_text(&from->strings, choice.label));
  if (choice.label == TM_NONE || (choice.id != 0 && !tm_session_find_request(to, choice.id)))
    return (TmRequestChoice){0};
  return choice;
}

static gint compare_totals(gconstpointer a, gconstpointer b)
{
  const TmLabelTotal *left = a, *right = b;
  return (left->seconds < right->seconds) - (left->seconds > right->seconds);
}

GArray *tm_session_list_labels(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  g_autofree TmLabelTotal *totals = g_new0(TmLabelTotal, session->strings.texts->len + 1);
  for (guint row = 0; row < requests->len; row++) {
    const TmSlice *slice = tm_slice_at(requests, row);
    TmLabelTotal *total = &totals[slice->label];
    if (!slice->nested)
      *total = (TmLabelTotal){slice->label, total->count + 1,
                              total->seconds + slice->end - slice->start};
  }
  GArray *labels = g_array_new(FALSE, FALSE, sizeof(TmLabelTotal));
  for (guint i = 0; i < session->strings.texts->len; i++)
    if (totals[i].count > 0)
      g_array_append_val(labels, totals[i]);
  g_array_sort(labels, compare_totals);
  return labels;
}
