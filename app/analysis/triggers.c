#include "analysis/triggers.h"

#include "analysis/common.h"
#include "analysis/profile/frame-filter.h"
#include "analysis/profile/stack-view.h"

/* For each method, whether it can be blamed in place of its caller. */
static gboolean *find_blamable(const TmSession *session, const TmSettings *filters)
{
  g_autoptr(TmFrameFilter) filter = tm_frame_filter_new(session, filters);
  gboolean *blamable = g_new(gboolean, session->methods->len);
  for (guint32 i = 0; i < session->methods->len; i++) {
    const char *file = tm_session_method(session, i)->file;
    blamable[i] =
        file && !g_str_has_prefix(file, "<internal:") && !tm_frame_filter_hides(filter, i);
  }
  return blamable;
}

/* A stack with no blamable frame goes to its innermost. */
static guint32 *find_owners(const TmSession *session, const TmStackTable *stacks,
                            const gboolean *blamable)
{
  guint32 *owners = g_new(guint32, stacks->nodes->len);
  for (guint32 i = 0; i < stacks->nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(stacks, i);
    guint32 method = tm_node_method(session, node);
    gboolean passed_up =
        !blamable[method] && node->parent != TM_NONE && blamable[owners[node->parent]];
    owners[i] = passed_up ? owners[node->parent] : method;
  }
  return owners;
}

/* For each stack, a number that it shares with those that differ only in their lines. */
static guint32 *group_by_methods(const TmSession *session)
{
  TmStackTable merged;
  tm_stack_table_init(&merged);
  guint32 *groups = g_new(guint32, session->triggers.nodes->len);
  for (guint32 i = 0; i < session->triggers.nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(&session->triggers, i);
    guint32 whole = tm_session_method(session, tm_node_method(session, node))->location;
    groups[i] = node->parent == TM_NONE
                    ? tm_stack_table_add_root(&merged)
                    : tm_stack_table_child(&merged, groups[node->parent], whole);
  }
  tm_stack_table_clear(&merged);
  return groups;
}

static void count_gcs(TmTriggers *triggers, TmTriggerCulprit *culprits)
{
  const TmStatistics *statistics = triggers->statistics;
  const TmGcTable *gcs = &statistics->session->gcs;
  g_autofree guint *stack_counts = g_new0(guint, statistics->session->triggers.nodes->len);
  g_autofree guint32 *groups = group_by_methods(statistics->session);
  for (guint i = 0; i < statistics->rows->len; i++) {
    guint32 row = tm_row_at(statistics->rows, i);
    guint32 stack = gcs->rows[row].trigger;
    if (stack == TM_NONE)
      continue;
    TmTriggerCulprit *culprit = &culprits[triggers->owners[stack]];
    double cost = tm_gc_table_get(gcs, row, statistics->cost);
    if (culprit->count++ == 0 || cost > tm_gc_table_get(gcs, culprit->costliest, statistics->cost))
      culprit->costliest = row;
    culprit->cost += cost;
    if (++stack_counts[groups[stack]] > culprit->stack_count) {
      culprit->stack = stack;
      culprit->stack_count = stack_counts[groups[stack]];
    }
    triggers->n_known++;
  }
}

static void count_allocations(TmTriggers *triggers, const TmStackView *view,
                              const gboolean *blamable, TmTriggerCulprit *culprits)
{
  g_autofree guint32 *owners = find_owners(view->session, &view->stacks, blamable);
  triggers->allocations = 0;
  for (guint32 i = 0; i < view->session->methods->len; i++)
    culprits[i].allocations = 0;
  for (guint32 i = 0; i < view->stacks.nodes->len; i++) {
    double allocations = tm_stack_table_node(&view->stacks, i)->allocations;
    culprits[owners[i]].allocations += allocations;
    triggers->allocations += allocations;
  }
}

static gint compare_gcs(gconstpointer a, gconstpointer b)
{
  const TmTriggerCulprit *left = a;
  const TmTriggerCulprit *right = b;
  return left->count != right->count ? tm_compare_falling(left->count, right->count)
                                     : tm_compare_falling(left->cost, right->cost);
}

static gint compare_allocations(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const TmTriggerCulprit *)a)->allocations,
                            ((const TmTriggerCulprit *)b)->allocations);
}

static void rank(TmTriggers *triggers, const TmTriggerCulprit *culprits, guint n_culprits)
{
  for (guint i = 0; i < n_culprits; i++) {
    if (culprits[i].count > 0)
      g_array_append_val(triggers->by_gcs, culprits[i]);
    if (culprits[i].allocations > 0)
      g_array_append_val(triggers->by_allocations, culprits[i]);
  }
  g_array_sort(triggers->by_gcs, compare_gcs);
  g_array_sort(triggers->by_allocations, compare_allocations);
}

TmTriggers *tm_triggers_new(TmSession *session, const TmStatistics *statistics,
                            const TmSettings *filters, TmProgress *progress, GError **error)
{
  g_autoptr(TmStackView) view = NULL;
  if (session->has_allocations && tm_session_check_profile(session, NULL)) {
    TmScope all_threads = statistics->scope;
    all_threads.thread = TM_NONE;
    all_threads.requests = (TmRequestChoice){0};
    view = tm_stack_view_new(session, &all_threads, NULL, progress, error);
    if (!view)
      return NULL;
  }

  g_autofree gboolean *blamable = find_blamable(session, filters);
  TmTriggers *triggers = g_new(TmTriggers, 1);
  *triggers = (TmTriggers){.statistics = statistics,
                           .allocations = NAN,
                           .by_gcs = g_array_new(FALSE, FALSE, sizeof(TmTriggerCulprit)),
                           .by_allocations = g_array_new(FALSE, FALSE, sizeof(TmTriggerCulprit)),
                           .owners = find_owners(session, &session->triggers, blamable)};
  g_autofree TmTriggerCulprit *culprits = g_new(TmTriggerCulprit, session->methods->len);
  for (guint32 i = 0; i < session->methods->len; i++)
    culprits[i] = (TmTriggerCulprit){.method = i, .stack = TM_NONE, .allocations = NAN};
  count_gcs(triggers, culprits);

  /* Figures for the whole session must not pass as those of a range. */
  if (view && view->has_allocations &&
      tm_scope_has_range(&view->scope) == tm_scope_has_range(&statistics->scope))
    count_allocations(triggers, view, blamable, culprits);
  rank(triggers, culprits, session->methods->len);
  return triggers;
}

void tm_triggers_free(TmTriggers *triggers)
{
  g_array_unref(triggers->by_gcs);
  g_array_unref(triggers->by_allocations);
  g_free(triggers->owners);
  g_free(triggers);
}

TmTriggerCulprit tm_triggers_top_of(const TmTriggers *triggers, const GArray *rows)
{
  const TmSession *session = triggers->statistics->session;
  g_autofree guint *counts = g_new0(guint, session->methods->len);
  TmTriggerCulprit top = {0};
  for (guint i = 0; i < rows->len; i++) {
    guint32 stack = session->gcs.rows[tm_row_at(rows, i)].trigger;
    guint32 method = stack == TM_NONE ? TM_METHOD_TOP : triggers->owners[stack];
    if (method != TM_METHOD_TOP && ++counts[method] > top.count)
      top = (TmTriggerCulprit){.method = method, .count = counts[method]};
  }
  return top;
}
