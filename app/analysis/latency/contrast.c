#include "analysis/latency/contrast.h"

#include "analysis/common.h"
#include "analysis/latency/holders.h"
#include "analysis/latency/own-lines.h"
#include "analysis/latency/request-ids.h"
#include "analysis/latency/tally.h"
#include "analysis/latency/wording.h"
#include "analysis/profile/sampling-error.h"
#include "analysis/profile/stack-view.h"
#include "analysis/profile/unlabelled-time.h"

#define MAX_UNLABELLED_GROUPS 50 /* each takes a pass over all requests */
#define MAX_PLACES 8
#define MAX_QUERIES 5
/* Of a request's excess; anything less is not listed. */
#define MIN_PART 0.02
/* Of a median request. */
#define USUAL_WAIT 0.1
#define USUAL_RUN 0.4

enum {
  PLACE_STATE,
  PLACE_LOCATION,
  PLACE_CALLEE,
  PLACE_LEAF,
};

enum {
  QUERY_LABEL,
  QUERY_LOCATION,
};

/* One group's sums. */
typedef struct {
  const TmRequestGroup *group;
  TmTimeTally *places, *queries;
  double preempted; /* seconds, on both sides */
} Sums;

/* What a request counts towards. */
typedef struct {
  Sums *sums;
  const TmRequestSlice *request;
  guint8 sides; /* a bit for each TmRequestSide: a lone request is on both */
  guint32 next; /* the id of the nearest request around it that counts, or 0 */
} Role;

typedef struct {
  const TmSession *session;
  guint32 n_ids;
  Role *roles; /* by id */
  TmOwnLines *lines;
} Pass;

static void cast(Pass *pass, Sums *sums, const GArray *rows, TmRequestSide side)
{
  for (guint i = 0; i < rows->len; i++) {
    const TmRequestSlice *request = tm_request_at(pass->session, tm_row_at(rows, i));
    Role *role = &pass->roles[request->id];
    role->request = request;
    role->sums = sums;
    role->sides |= 1 << side;
  }
}

static void link_roles(Pass *pass)
{
  pass->roles[0] = (Role){0};
  for (guint32 id = 1; id < pass->n_ids; id++) {
    guint32 parent = tm_request_parent(pass->session, id);
    pass->roles[id].next = pass->roles[parent].sums ? parent : pass->roles[parent].next;
  }
}

/* That of the innermost request that counts, at or around `id`; or NULL. */
static const Role *find_role(const Pass *pass, guint32 id)
{
  const Role *role = &pass->roles[id < pass->n_ids ? id : 0];
  return role->sums ? role : role->next ? &pass->roles[role->next] : NULL;
}

static TmThreadState state_of(const TmSession *session, const TmSample *sample)
{
  const TmNode *node = tm_stack_table_node(&session->stacks, sample->node);
  return tm_node_method(session, node) == TM_METHOD_GC ? TM_THREAD_GC
                                                       : tm_node_state(session, node);
}

/* Only a method written in C, or built into Ruby, can block. */
static gboolean is_in_ruby_code(const TmSession *session, const TmSample *sample)
{
  const TmNode *node = tm_stack_table_node(&session->stacks, sample->node);
  const char *file = tm_session_method(session, tm_node_method(session, node))->file;
  return file && !g_str_has_prefix(file, "<internal:");
}

static void add_sample(Pass *pass, const TmSample *sample, const Role *role, TmRequestSide side)
{
  Sums *sums = role->sums;
  const TmOwnLine *line = tm_own_line_in(pass->lines, role->request, sample->node);
  TmThreadState state = state_of(pass->session, sample);
  if (state == TM_THREAD_WAITING && is_in_ruby_code(pass->session, sample))
    sums->preempted += sample->weight;
  if (sums->group->detail == TM_DETAIL_WAITING &&
      (state == TM_THREAD_GVL || state == TM_THREAD_BLOCKED))
    state = TM_THREAD_WAITING;
  if (line->location != TM_NONE)
    tm_tally_add(sums->places, (TmTallyKey){{state, line->location, line->callee, line->leaf}},
                 side, sample->weight);
}

static gboolean add_samples(Pass *pass, TmProgress *progress, GError **error)
{
  const GArray *samples = pass->session->samples;
  for (guint i = 0; i < samples->len; i++) {
    if (!tm_progress_step(progress, i, samples->len, 0, 0.7, error))
      return FALSE;
    const TmSample *sample = &g_array_index(samples, TmSample, i);
    for (const Role *role = find_role(pass, sample->request); role;
         role = find_role(pass, role->next))
      for (TmRequestSide side = 0; side < TM_N_REQUEST_SIDES; side++)
        if (role->sides & 1 << side)
          add_sample(pass, sample, role, side);
  }
  return TRUE;
}

static gboolean add_queries(Pass *pass, TmProgress *progress, GError **error)
{
  const GArray *queries = pass->session->slices[TM_SLICE_QUERY];
  g_autoptr(TmOwnLines) callers =
      queries->len ? tm_own_lines_new(pass->session, &pass->session->triggers) : NULL;
  for (guint i = 0; i < queries->len; i++) {
    if (!tm_progress_step(progress, i, queries->len, 0.7, 0.9, error))
      return FALSE;
    const TmQuerySlice *query = tm_query_slice_at(queries, i);
    for (const Role *role = find_role(pass, query->request); role;
         role = find_role(pass, role->next)) {
      TmTallyKey key = {
          {query->slice.label, tm_own_line_in(callers, role->request, query->caller)->location}};
      for (TmRequestSide side = 0; side < TM_N_REQUEST_SIDES; side++)
        if (role->sides & 1 << side)
          tm_tally_add(role->sums->queries, key, side, query->slice.end - query->slice.start);
    }
  }
  return TRUE;
}

static double excess_of(const TmRequestGroup *group, const TmTallyRow *row)
{
  return tm_request_group_excess(group, row->seconds[TM_SIDE_SLOWEST] / group->slowest.count,
                                 row->seconds[TM_SIDE_MEDIAN] / group->median.count);
}

static gint compare_excess(gconstpointer a, gconstpointer b, gpointer group)
{
  return tm_compare_falling(excess_of(group, *(TmTallyRow *const *)a),
                            excess_of(group, *(TmTallyRow *const *)b));
}

/* By excess, and only as far as that is worth listing, which `count` tells. */
static TmTimeTally *rank(const TmRequestGroup *group, const TmTimeTally *tally, guint depth,
                         guint *count)
{
  TmTimeTally *rolled = tm_tally_roll_up(tally, depth);
  g_ptr_array_sort_with_data(rolled->rows, compare_excess, (gpointer)group);
  double least = MIN_PART * tm_request_group_delay(group);
  for (*count = 0; *count < rolled->rows->len; ++*count)
    if (!(excess_of(group, tm_tally_row(rolled, *count)) > least))
      break;
  return rolled;
}

static double error_of(const TmSession *session, double seconds, const TmRequestMean *mean)
{
  return tm_sampling_error(seconds, tm_recorded_interval(session), mean->latency * mean->count) /
         mean->count;
}

static TmPlace make_place(const TmSession *session, const Sums *sums, const TmTallyRow *row,
                          TmRequestSide side)
{
  const TmRequestGroup *group = sums->group;
  const guint depth = PLACE_LOCATION + 1;
  double median_error =
      group->has_tail ? error_of(session, row->seconds[TM_SIDE_MEDIAN], &group->median) : 0;
  return (TmPlace){
      .location = row->key.at[PLACE_LOCATION],
      .callee = tm_tally_dominant(sums->places, row, depth, PLACE_CALLEE, side, 0.5),
      .leaf = tm_tally_dominant(sums->places, row, depth, PLACE_LEAF, side, 0.5),
      .state = row->key.at[PLACE_STATE],
      .slowest = row->seconds[TM_SIDE_SLOWEST] / group->slowest.count,
      .median = row->seconds[TM_SIDE_MEDIAN] / group->median.count,
      .excess = excess_of(group, row),
      .error =
          hypot(error_of(session, row->seconds[TM_SIDE_SLOWEST], &group->slowest), median_error),
  };
}

/* From 1 up, the line is worth naming. Waits for the GVL and for GC are not the line's doing. */
static double weigh_as_usual(const TmRequestGroup *group, const TmTallyRow *row)
{
  TmThreadState state = row->key.at[PLACE_STATE];
  double part = row->seconds[TM_SIDE_MEDIAN] / group->median.count / group->median.latency;
  if (state == TM_THREAD_BLOCKED || state == TM_THREAD_WAITING)
    return part / USUAL_WAIT;
  return state == TM_THREAD_RUNNING ? part / USUAL_RUN : 0;
}

static void list_places(TmContrast *contrast, const Sums *sums)
{
  const TmSession *session = contrast->groups->session;
  guint count;
  g_autoptr(TmTimeTally) lines = rank(sums->group, sums->places, PLACE_LOCATION + 1, &count);
  for (guint i = 0; i < count && contrast->places->len < MAX_PLACES; i++) {
    TmPlace place = make_place(session, sums, tm_tally_row(lines, i), TM_SIDE_SLOWEST);
    if (place.excess > place.error)
      g_array_append_val(contrast->places, place);
  }
  const TmTallyRow *usual = NULL;
  for (guint i = 0; i < lines->rows->len; i++)
    if (weigh_as_usual(sums->group, tm_tally_row(lines, i)) >=
        (usual ? weigh_as_usual(sums->group, usual) : 1))
      usual = tm_tally_row(lines, i);
  const TmRequestMean *median = &sums->group->median;
  if (usual && usual->seconds[TM_SIDE_MEDIAN] / median->count >
                   2 * error_of(session, usual->seconds[TM_SIDE_MEDIAN], median))
    contrast->usual = make_place(session, sums, usual, TM_SIDE_MEDIAN);
}

static void list_queries(TmContrast *contrast, const Sums *sums)
{
  const TmRequestGroup *group = sums->group;
  guint count;
  g_autoptr(TmTimeTally) texts = rank(group, sums->queries, QUERY_LABEL + 1, &count);
  for (guint i = 0; i < MIN(count, MAX_QUERIES); i++) {
    const TmTallyRow *row = tm_tally_row(texts, i);
    TmQueryCost cost = {
        .label = row->key.at[QUERY_LABEL],
        .location = tm_tally_dominant(sums->queries, row, QUERY_LABEL + 1, QUERY_LOCATION,
                                      TM_SIDE_SLOWEST, 0),
        .slowest_count = row->counts[TM_SIDE_SLOWEST] / group->slowest.count,
        .median_count = row->counts[TM_SIDE_MEDIAN] / group->median.count,
        .slowest = row->seconds[TM_SIDE_SLOWEST] / group->slowest.count,
        .median = row->seconds[TM_SIDE_MEDIAN] / group->median.count,
        .excess = excess_of(group, row),
    };
    g_array_append_val(contrast->queries, cost);
  }
}

static TmContrast *conclude(TmRequestGroups *groups, const Sums *sums)
{
  TmContrast *contrast = g_new(TmContrast, 1);
  *contrast = (TmContrast){
      .groups = tm_request_groups_ref(groups),
      .group = sums->group,
      .has_samples = sums->places->rows->len > 0,
      .places = g_array_new(FALSE, FALSE, sizeof(TmPlace)),
      .usual = {.location = TM_NONE},
      .queries = g_array_new(FALSE, FALSE, sizeof(TmQueryCost)),
  };
  const TmRequestMean *slowest = &sums->group->slowest, *median = &sums->group->median;
  contrast->preempted = tm_ratio(sums->preempted, slowest->latency * slowest->count +
                                                      median->latency * median->count);
  list_places(contrast, sums);
  list_queries(contrast, sums);
  return contrast;
}

static gboolean add_up(const TmSession *session, Sums *sums, guint count, TmProgress *progress,
                       GError **error)
{
  guint32 n_ids = tm_count_request_ids(session);
  g_autofree Role *roles = g_new0(Role, n_ids);
  g_autoptr(TmOwnLines) lines = tm_own_lines_new(session, &session->stacks);
  Pass pass = {session, n_ids, roles, lines};
  for (guint i = 0; i < count; i++) {
    cast(&pass, &sums[i], sums[i].group->slowest_rows, TM_SIDE_SLOWEST);
    cast(&pass, &sums[i], sums[i].group->median_rows, TM_SIDE_MEDIAN);
  }
  link_roles(&pass);
  return add_samples(&pass, progress, error) && add_queries(&pass, progress, error);
}

static void measure_unlabelled(TmContrast *contrast)
{
  const TmSession *session = contrast->groups->session;
  if (session->profile != TM_PROFILE_SAMPLED || !tm_session_awaits_labels(session))
    return;
  g_autoptr(TmRequestSet) slowest = tm_request_set_of_rows(session, contrast->group->slowest_rows);
  contrast->unlabelled = tm_unlabelled_share(session, slowest, -INFINITY, INFINITY);
}

static GPtrArray *contrast_groups(TmRequestGroups *groups, const TmRequestGroup *first, guint count,
                                  TmProgress *progress, GError **error)
{
  g_autofree Sums *sums = g_new(Sums, count + 1);
  for (guint i = 0; i < count; i++)
    sums[i] = (Sums){first + i, tm_tally_new(), tm_tally_new()};
  GPtrArray *contrasts = count == 0 || add_up(groups->session, sums, count, progress, error)
                             ? g_ptr_array_new_with_free_func((GDestroyNotify)tm_contrast_free)
                             : NULL;
  for (guint i = 0; i < count; i++) {
    if (contrasts)
      g_ptr_array_add(contrasts, conclude(groups, &sums[i]));
    tm_tally_free(sums[i].places);
    tm_tally_free(sums[i].queries);
  }
  if (contrasts && !tm_contrasts_find_holders(contrasts, progress, error))
    g_clear_pointer(&contrasts, g_ptr_array_unref);
  for (guint i = 0; contrasts && i < MIN(count, MAX_UNLABELLED_GROUPS); i++)
    measure_unlabelled(contrasts->pdata[i]);
  for (guint i = 0; contrasts && i < count; i++)
    tm_contrast_judge(contrasts->pdata[i]);
  return contrasts;
}

TmContrast *tm_contrast_new(TmRequestGroups *groups, const TmRequestGroup *group,
                            TmProgress *progress, GError **error)
{
  g_autoptr(GPtrArray) contrasts = contrast_groups(groups, group, 1, progress, error);
  return contrasts ? g_ptr_array_steal_index(contrasts, 0) : NULL;
}

GPtrArray *tm_contrasts_new(TmRequestGroups *groups, TmProgress *progress, GError **error)
{
  return contrast_groups(groups, (TmRequestGroup *)groups->groups->data, groups->groups->len,
                         progress, error);
}

void tm_contrast_free(TmContrast *contrast)
{
  g_array_unref(contrast->places);
  g_array_unref(contrast->queries);
  g_clear_pointer(&contrast->holders, tm_gvl_holders_free);
  g_clear_pointer(&contrast->fibers, tm_gvl_holders_free);
  g_free(contrast->title);
  g_free(contrast->text);
  tm_request_groups_unref(contrast->groups);
  g_free(contrast);
}
