#include "analysis/profile/stack-view.h"

#include "analysis/profile/frame-filter.h"
#include "analysis/profile/library-frames.h"
#include "analysis/profile/view-notes.h"
#include "core/error.h"
#include "core/hosts.h"
#include "core/template-name.h"

#include <glib/gi18n.h>
#include <string.h>

/* What is known of one of the session's nodes while the view is made. */
typedef struct {
  guint32 thread; /* TM_NONE outside the scope */
  guint32 next;   /* the thread's next node that is needed */
  guint8 passed;  /* of the focuses, by its stack */
  bool needed;
} Share;

gboolean tm_session_check_profile(const TmSession *session, GError **error)
{
  if (session->profile != TM_PROFILE_NONE)
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                      _("This session has no method data. To get some, record the program in "
                        "sample or trace mode."));
  return FALSE;
}

gboolean tm_scope_covers_thread(const TmScope *scope, const TmSession *session, guint32 thread)
{
  guint32 process = tm_session_thread(session, thread)->process;
  return (scope->thread == TM_NONE || scope->thread == thread) &&
         (scope->process == TM_NONE || scope->process == process);
}

static gboolean shows_time_of(const TmStackView *view, guint32 node)
{
  const TmSession *session = view->session;
  return view->shape.state == TM_SHOW_ALL_STATES ||
         tm_state_choice_includes(
             view->shape.state,
             tm_node_state_choice(session, tm_stack_table_node(&session->stacks, node)));
}

static gboolean shows_running(const TmStackView *view)
{
  return tm_state_choice_includes(view->shape.state, TM_SHOW_RUNNING);
}

gboolean tm_stack_view_sample(const TmStackView *view, guint index, TmSample *sample)
{
  if (!tm_sample_cut_take(&view->cut, index, sample) || !shows_time_of(view, sample->node))
    return FALSE;
  sample->node = view->node_of[sample->node];
  return sample->node != TM_NONE;
}

static void assign_threads(const TmStackView *view, Share *shares)
{
  g_autofree guint32 *threads = tm_session_node_threads(view->session);
  for (guint32 i = 0; i < view->session->stacks.nodes->len; i++) {
    gboolean covered =
        threads[i] != TM_NONE && tm_scope_covers_thread(&view->scope, view->session, threads[i]);
    shares[i].thread = covered ? threads[i] : TM_NONE;
  }
}

/* For each node, whether time is shown at or beneath it, or a sibling of the same method. A view of
 * waits counts only those calls, so as not to list every method that never waited. */
static bool *find_waiting_calls(const TmStackView *view)
{
  const TmSession *session = view->session;
  guint32 n_nodes = session->stacks.nodes->len;
  TmStackTable methods;
  tm_stack_table_init(&methods);
  g_autofree guint32 *merged = g_new(guint32, n_nodes + 1);
  for (guint32 i = 0; i < n_nodes; i++) {
    const TmNode *node = tm_stack_table_node(&session->stacks, i);
    merged[i] = node->parent == TM_NONE ? tm_stack_table_add_root(&methods)
                                        : tm_stack_table_child(&methods, merged[node->parent],
                                                               tm_node_method(session, node));
    tm_stack_table_node(&methods, merged[i])->self += view->weights[i].self;
  }
  for (guint32 i = methods.nodes->len; i-- > 0;) {
    const TmNode *node = tm_stack_table_node(&methods, i);
    if (node->parent != TM_NONE)
      tm_stack_table_node(&methods, node->parent)->self += node->self;
  }
  bool *waited = g_new(bool, n_nodes + 1);
  for (guint32 i = 0; i < n_nodes; i++)
    waited[i] = tm_stack_table_node(&methods, merged[i])->self > 0;
  tm_stack_table_clear(&methods);
  return waited;
}

/* Chains each thread's needed nodes, parents first, starting at its root. */
static void chain_needed(const TmStackView *view, Share *shares)
{
  const TmSession *session = view->session;
  g_autofree bool *waited =
      view->has_calls && !shows_running(view) ? find_waiting_calls(view) : NULL;
  g_autofree guint32 *heads = g_new(guint32, session->threads->len + 1);
  memset(heads, 0xff, session->threads->len * sizeof *heads);
  for (guint32 i = session->stacks.nodes->len; i-- > 0;) {
    const TmNode *node = tm_stack_table_node(&session->stacks, i);
    Share *share = &shares[i];
    gboolean is_called = view->has_calls && node->calls && share->passed == view->shape.n_focuses &&
                         (!waited || waited[i]);
    share->needed |= view->weights[i].self > 0 || view->weights[i].allocations > 0 || is_called;
    share->needed &= share->thread != TM_NONE;
    if (!share->needed)
      continue;
    if (node->parent != TM_NONE) {
      shares[node->parent].needed = TRUE;
      view->frames[i].next_sibling = view->frames[node->parent].first_callee;
      view->frames[node->parent].first_callee = i;
    }
    share->next = heads[share->thread];
    heads[share->thread] = i;
  }
}

/* What decides where each of the session's nodes goes in the view. */
typedef struct {
  TmFrameFilter *filter;      /* may be NULL */
  TmLibraryFrames *libraries; /* NULL unless they are folded */
  guint8 *focus_bits;         /* for each method, a bit for each focus that it is; NULL with none */
} Rules;

G_STATIC_ASSERT(TM_MAX_FOCUSES <= 8);

static guint8 *find_focus_bits(const TmStackView *view)
{
  const TmSession *session = view->session;
  guint8 *bits = g_new0(guint8, session->methods->len);
  for (guint32 method = TM_METHOD_TOP + 1; method < session->methods->len; method++)
    for (guint i = 0; i < view->shape.n_focuses; i++)
      if (tm_method_focus_matches(&view->shape.focuses[i], tm_session_method(session, method)))
        bits[method] |= 1 << i;
  return bits;
}

static void add_to_state_totals(TmStackView *view, const TmNode *node, double self)
{
  TmStateChoice narrowest = tm_node_state_choice(view->session, node);
  for (TmStateChoice choice = 0; choice <= TM_SHOW_WAITING; choice++)
    view->state_totals[choice] += tm_state_choice_includes(choice, narrowest) ? self : 0;
  view->gvl_wait += tm_node_state(view->session, node) == TM_THREAD_GVL ? self : 0;
}

/* Counts the focuses that each stack has passed, and empties those that the view does not show. */
static void apply_shape(TmStackView *view, const Rules *rules, Share *shares)
{
  const TmSession *session = view->session;
  g_autofree bool *is_busy = g_new0(bool, session->threads->len + 1);
  for (guint32 i = 0; i < session->stacks.nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(&session->stacks, i);
    Share *share = &shares[i];
    TmNodeWeight weight = view->weights[i];
    view->weights[i] = (TmNodeWeight){0};
    if (share->thread == TM_NONE)
      continue;
    double self = shows_time_of(view, i) ? weight.self : 0;
    if (rules->focus_bits) {
      share->passed = node->parent == TM_NONE ? 0 : shares[node->parent].passed;
      while (rules->focus_bits[tm_node_method(session, node)] >> share->passed & 1)
        share->passed++;
      for (guint stage = 0; stage <= share->passed; stage++)
        view->focus_totals[stage] += self;
      view->n_unfocused_threads += self > 0 && !is_busy[share->thread];
      is_busy[share->thread] |= self > 0;
    }
    if (share->passed == view->shape.n_focuses) {
      add_to_state_totals(view, node, weight.self);
      view->weights[i] = (TmNodeWeight){self, shows_running(view) ? weight.allocations : 0};
    }
  }
}

/* The focused method is neither hidden nor folded, so that its own figures stay its own. */
static gboolean is_focused(const TmStackView *view, const Rules *rules, guint32 method)
{
  return rules->focus_bits && rules->focus_bits[method] >> (view->shape.n_focuses - 1) & 1;
}

static gboolean is_foldable(const TmStackView *view, const Rules *rules, guint32 method)
{
  return rules->libraries && !is_focused(view, rules, method) &&
         tm_library_frames_has(rules->libraries, method);
}

/* Returns whether the filters hide it. */
static gboolean place_node(TmStackView *view, const Rules *rules, guint32 index, guint32 root)
{
  const TmSession *session = view->session;
  const TmNode *source = tm_stack_table_node(&session->stacks, index);
  guint32 method = tm_node_method(session, source);
  gboolean is_root = source->parent == TM_NONE;
  guint32 place =
      is_root || view->node_of[source->parent] == TM_NONE ? root : view->node_of[source->parent];
  guint32 caller = tm_node_method(session, tm_stack_table_node(&view->stacks, place));
  gboolean hidden =
      !is_focused(view, rules, method) && tm_frame_filter_hides(rules->filter, method);
  gboolean is_kept = view->shape.keeps_leaves && source->self > 0;
  gboolean folded =
      !hidden && !is_kept && is_foldable(view, rules, method) && is_foldable(view, rules, caller);
  view->frames[index].is_shown = !hidden && !folded;
  if (tm_method_is_top_level(tm_session_method(session, method)))
    hidden = FALSE; /* it is no method, and always counts as its caller */
  else if (folded)
    view->holds_folded[caller] = true;
  else if (!is_root && !hidden)
    place =
        tm_stack_table_child(&view->stacks, place, tm_session_method(session, method)->location);
  view->node_of[index] = place;

  TmNode *node = tm_stack_table_node(&view->stacks, place);
  node->self += view->weights[index].self;
  node->allocations += view->weights[index].allocations;
  node->calls += view->has_calls && !hidden && !folded ? source->calls : 0;
  return hidden;
}

static gboolean place_threads(TmStackView *view, const Rules *rules, const Share *shares,
                              TmProgress *progress, GError **error)
{
  const TmSession *session = view->session;
  g_autofree bool *counted = g_new0(bool, session->methods->len);
  gsize done = 0;
  for (guint32 thread = 0; thread < session->threads->len; thread++) {
    guint32 root = tm_session_thread(session, thread)->root;
    if (!shares[root].needed)
      continue;
    TmViewThread entry = {.thread = thread, .root = tm_stack_table_add_root(&view->stacks)};
    for (guint32 i = root; i != TM_NONE; i = shares[i].next) {
      if (shares[i].passed == view->shape.n_focuses && place_node(view, rules, i, entry.root)) {
        guint32 method = tm_node_method(session, tm_stack_table_node(&session->stacks, i));
        view->n_hidden += !counted[method];
        counted[method] = true;
      }
      if (!tm_progress_step(progress, done++, session->stacks.nodes->len, 0.1, 0.4, error))
        return FALSE;
    }
    entry.end = view->stacks.nodes->len;
    g_array_append_val(view->threads, entry);
  }
  tm_stack_table_drop_index(&view->stacks);
  return TRUE;
}

static gboolean select_stacks(TmStackView *view, TmFrameFilter *filter, TmProgress *progress,
                              GError **error)
{
  guint32 n_nodes = view->session->stacks.nodes->len;
  g_autofree Share *shares = g_new0(Share, n_nodes + 1);
  view->frames = g_new0(TmViewFrame, n_nodes + 1);
  view->node_of = g_new(guint32, n_nodes + 1);
  memset(view->node_of, 0xff, n_nodes * sizeof *view->node_of);

  view->weights = tm_node_weights_new(&view->cut, progress, error);
  if (!view->weights)
    return FALSE;
  assign_threads(view, shares);

  g_autoptr(TmLibraryFrames) libraries =
      view->shape.fold_libraries ? tm_library_frames_new(view->session) : NULL;
  g_autofree guint8 *focus_bits = view->shape.n_focuses ? find_focus_bits(view) : NULL;
  Rules rules = {filter, libraries, focus_bits};
  apply_shape(view, &rules, shares);
  chain_needed(view, shares);
  return place_threads(view, &rules, shares, progress, error);
}

/* Pairs may come from a sampler, which leaves every count at 0. */
static gboolean counts_calls(const TmSession *session)
{
  for (guint32 thread = 0; thread < session->threads->len; thread++) {
    const GArray *pairs = tm_session_thread(session, thread)->pairs;
    for (guint i = 0; pairs && i < pairs->len; i++)
      if (g_array_index(pairs, TmPair, i).calls > 0)
        return TRUE;
  }
  return session->profile == TM_PROFILE_TRACED;
}

static void select_pairs(TmStackView *view)
{
  for (guint32 thread = 0; thread < view->session->threads->len; thread++) {
    TmViewThread entry = {.thread = thread};
    if (tm_scope_covers_thread(&view->scope, view->session, thread) &&
        tm_session_thread(view->session, thread)->pairs)
      g_array_append_val(view->threads, entry);
  }
}

static void settle_range(TmStackView *view)
{
  const TmSession *session = view->session;
  if (!tm_scope_has_range(&view->scope))
    return;
  if (session->profile == TM_PROFILE_SAMPLED &&
      (session->samples->len > 0 || session->partly_read)) {
    view->has_allocations &= session->allocation_samples->len > 0 || session->partly_read;
    return;
  }
  view->scope.from = -INFINITY;
  view->scope.to = INFINITY;
  g_ptr_array_add(
      view->notes,
      g_strdup(_("The time range does not apply, because this method data has no timestamps. "
                 "The figures cover the whole session.")));
}

TmStackView *tm_stack_view_new_for_requests(TmSession *session, const TmScope *scope,
                                            TmRequestSet *requests, const TmSettings *filters,
                                            const TmStackShape *shape, TmProgress *progress,
                                            GError **error)
{
  if (!tm_session_check_profile(session, error) || !tm_stack_shape_check(shape, session, error))
    return NULL;
  gboolean chooses = requests || tm_request_choice_is_made(&scope->requests);
  if (chooses && !tm_session_check_request_stacks(session, error))
    return NULL;
  g_autoptr(TmStackView) view = g_atomic_rc_box_new0(TmStackView);
  view->session = tm_session_ref(session);
  view->scope = *scope;
  view->shape = *shape;
  view->holds_folded = g_new0(bool, session->methods->len);
  view->threads = g_array_new(FALSE, FALSE, sizeof(TmViewThread));
  view->notes = g_ptr_array_new_with_free_func(g_free);
  view->has_calls = counts_calls(session);
  view->has_allocations = session->has_allocations && shows_running(view);
  tm_stack_table_init(&view->stacks);
  settle_range(view);
  if (chooses)
    view->requests =
        requests ? tm_request_set_ref(requests) : tm_request_set_choose(session, scope);
  view->cut = tm_sample_cut_new(session, tm_scope_times(&view->scope), view->requests);

  g_autoptr(TmFrameFilter) filter = tm_frame_filter_new(session, filters);
  if (session->profile == TM_PROFILE_PAIRS)
    select_pairs(view);
  else if (!select_stacks(view, filter, progress, error))
    return NULL;
  tm_stack_view_add_notes(view, filter != NULL);
  return g_steal_pointer(&view);
}

static void clear_view(gpointer data)
{
  TmStackView *view = data;
  tm_session_unref(view->session);
  tm_stack_table_clear(&view->stacks);
  g_array_unref(view->threads);
  g_ptr_array_unref(view->notes);
  g_free(view->node_of);
  g_free(view->frames);
  g_free(view->holds_folded);
  g_free(view->weights);
  g_clear_pointer(&view->requests, tm_request_set_unref);
  tm_sample_cut_clear(&view->cut);
}

TmStackView *tm_stack_view_ref(TmStackView *view)
{
  return g_atomic_rc_box_acquire(view);
}

void tm_stack_view_unref(TmStackView *view)
{
  g_atomic_rc_box_release_full(view, clear_view);
}

char *tm_session_thread_label(const TmSession *session, guint32 thread)
{
  const TmThread *details = tm_session_thread(session, thread);
  if (session->processes->len < 2)
    return g_strdup(details->name);
  g_autofree char *id = tm_process_id(session, details->process);
  return g_strdup_printf("%s (pid %s)", details->name, id);
}
