#include "profile-sample.h"

#include <string.h>

enum {
  N_NAMES = 6,
  N_METHODS = N_NAMES + 2,
  MAX_DEPTH = 9,
};

static const TmFigures *figures(const TmProfile *profile, const char *name)
{
  g_assert_cmpuint(sample_row(profile, name), !=, TM_NONE);
  return &tm_profile_row(profile, sample_row(profile, name))->figures;
}

/* Figures worked out one stack at a time, with no tree. Weights are whole, so sums are exact. */
typedef struct {
  double total[N_METHODS], self[N_METHODS];
  guint64 calls[N_METHODS];
  double entered[N_METHODS][N_METHODS], on_stack[N_METHODS][N_METHODS];
  double self_under[N_METHODS][N_METHODS];
  guint64 edge_calls[N_METHODS][N_METHODS];
} Model;

static void add_to_model(Model *model, const guint32 *stack, guint depth, double weight,
                         guint calls)
{
  gboolean seen[N_METHODS] = {0};
  gboolean edge_seen[N_METHODS][N_METHODS] = {0};
  for (guint i = 0; i < depth; i++) {
    guint32 method = stack[i];
    model->total[method] += seen[method] ? 0 : weight;
    if (i > 0) {
      model->entered[stack[i - 1]][method] += seen[method] ? 0 : weight;
      model->on_stack[stack[i - 1]][method] += edge_seen[stack[i - 1]][method] ? 0 : weight;
      edge_seen[stack[i - 1]][method] = TRUE;
    }
    seen[method] = TRUE;
  }
  guint32 leaf = stack[depth - 1];
  model->self[leaf] += weight;
  model->calls[leaf] += calls;
  if (depth > 1) {
    model->edge_calls[stack[depth - 2]][leaf] += calls;
    model->self_under[stack[depth - 2]][leaf] += weight;
  }
}

static void add_random_stack(TmSession *session, GRand *random, guint hidden, Model *model)
{
  guint32 shown[MAX_DEPTH + 1] = {TM_METHOD_TOP};
  guint depth = 1;
  guint32 node = tm_session_thread(session, g_rand_int_range(random, 0, 3))->root;
  guint calls = 0;
  gboolean counted = FALSE;
  for (int frames = g_rand_int_range(random, 0, MAX_DEPTH); frames > 0; frames--) {
    guint32 method = g_rand_int_range(random, 2, N_METHODS);
    node = tm_stack_table_child(
        &session->stacks, node,
        tm_session_intern_location(session, method, g_rand_int_range(random, 0, 3)));
    calls = g_rand_int_range(random, 0, 4);
    counted = !(hidden >> method & 1);
    if (counted)
      shown[depth++] = method;
  }
  double weight = g_rand_int_range(random, 1, 100);
  tm_stack_table_node(&session->stacks, node)->self += weight;
  tm_stack_table_node(&session->stacks, node)->calls += calls;
  add_to_model(model, shown, depth, weight, counted ? calls : 0);
}

static void check_row(const TmProfile *profile, const TmProfileRow *row, const Model *model)
{
  g_assert_cmpfloat(row->figures.total, ==, model->total[row->method]);
  g_assert_cmpfloat(row->figures.self, ==, model->self[row->method]);
  g_assert_cmpuint(row->figures.calls, ==, model->calls[row->method]);
  TmFigures sum = {0};
  for (guint i = 0; i < row->n_callers; i++) {
    const TmEdge *edge = tm_profile_caller(profile, row, i);
    guint32 caller = tm_profile_row(profile, edge->caller)->method;
    g_assert_true(tm_profile_row(profile, edge->callee) == row);
    g_assert_cmpfloat(edge->figures.total, ==, model->entered[caller][row->method]);
    g_assert_cmpfloat(edge->on_stack.total, ==, model->on_stack[caller][row->method]);
    g_assert_cmpuint(edge->figures.calls, ==, model->edge_calls[caller][row->method]);
    g_assert_cmpfloat(edge->figures.self, <=, edge->figures.total);
    tm_figures_add(&sum, &edge->figures);
  }
  for (guint i = 0; i < row->n_callees; i++)
    g_assert_true(tm_profile_row(profile, tm_profile_callee(profile, row, i)->caller) == row);
  if (row->method != TM_METHOD_TOP)
    g_assert_cmpmem(&sum, sizeof sum, &row->figures, sizeof sum);
}

static void check_inverted(const TmProfile *profile, const Model *model)
{
  g_autoptr(TmCallTree) tree = tm_call_tree_new_inverted(profile->tree, N_METHODS);
  for (guint32 i = 1; i < tree->nodes->len; i++) {
    tm_call_tree_expand(tree, i);
    const TmTreeNode *node = tm_call_tree_node(tree, i);
    guint32 callee = tm_call_tree_node(tree, node->parent)->method;
    if (node->depth <= 2)
      g_assert_cmpfloat(node->figures.total, ==,
                        node->depth == 1 ? model->self[node->method]
                                         : model->self_under[node->method][callee]);
    double callers = 0;
    for (guint32 child = 0; child < node->n_children; child++)
      callers += tm_call_tree_node(tree, node->first_child + child)->figures.total;
    g_assert_cmpfloat(callers, ==, node->method == TM_METHOD_TOP ? 0 : node->figures.total);
  }
}

static void test_against_model(void)
{
  for (guint32 seed = 0; seed < 300; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_TRACED, 3);
    g_autoptr(TmSettings) filters = tm_settings_new();
    guint hidden = seed % 2 ? g_rand_int(random) : 0;
    for (int i = 0; i < N_NAMES; i++) {
      g_autofree char *name = g_strdup_printf("A#m%d", i);
      guint32 method = tm_session_intern_method(session, name, NULL, 0);
      tm_settings_add_filter(filters, name, TM_FILTER_METHOD, hidden >> method & 1);
    }
    Model model = {0};
    for (int i = 0; i < 40; i++)
      add_random_stack(session, random, hidden, &model);

    g_autoptr(TmProfile) profile = sample_profile(session, filters);
    double self = 0;
    for (guint32 i = 0; i < profile->rows->len; i++) {
      const TmProfileRow *row = tm_profile_row(profile, i);
      check_row(profile, row, &model);
      g_assert_true(i == 0 || row[-1].figures.total >= row->figures.total);
      self += row->figures.self;
    }
    g_assert_cmpfloat(self, ==, model.total[TM_METHOD_TOP]);
    g_assert_cmpfloat(profile->total, ==, self);
    check_inverted(profile, &model);
  }
}

static TmSession *deep_session(guint depth)
{
  TmSession *session = sample_profile_session(TM_PROFILE_TRACED, 1);
  guint32 node = sample_add_stack(session, 0, "A#deep", 1, 1);
  for (guint i = 1; i < depth; i++) {
    node = tm_stack_table_child(&session->stacks, node, 2);
    *tm_stack_table_node(&session->stacks, node) = (TmNode){node - 1, 2, 1, 1};
  }
  return session;
}

static void test_lines_add_up_by_method(void)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_TRACED, 1);
  guint32 method = tm_session_intern_method(session, "A#work", "a.rb", 10);
  for (guint32 line = 11; line <= 12; line++) {
    guint32 location = tm_session_intern_location(session, method, line);
    g_assert_cmpuint(tm_session_location(session, location)->line, ==, line);
    g_assert_cmpuint(tm_session_intern_location(session, method, line), ==, location);
    guint32 node =
        tm_stack_table_child(&session->stacks, tm_session_thread(session, 0)->root, location);
    tm_stack_table_node(&session->stacks, node)->self = line;
    tm_stack_table_node(&session->stacks, node)->calls = 1;
  }
  sample_add_stack(session, 0, "B#later", 4, 1);
  tm_session_finish(session);
  g_assert_cmpuint(session->stacks.nodes->len, ==, 4);

  g_autoptr(TmProfile) profile = sample_profile(session, NULL);
  g_assert_cmpuint(profile->tree->nodes->len, ==, 3);
  const TmProfileRow *row = tm_profile_row(profile, sample_row(profile, "A#work"));
  g_assert_cmpfloat(row->figures.self, ==, 23);
  g_assert_cmpuint(row->figures.calls, ==, 2);
  g_assert_cmpfloat(tm_profile_row(profile, sample_row(profile, "B#later"))->figures.self, ==, 4);
}

static void test_deep_recursion(void)
{
  g_autoptr(TmSession) session = deep_session(300000);
  g_autoptr(TmProfile) profile = sample_profile(session, NULL);
  g_assert_cmpfloat(figures(profile, "A#deep")->total, ==, 300000);
  g_assert_cmpfloat(figures(profile, "A#deep")->self, ==, 300000);
  g_autoptr(TmCallTree) inverted = tm_call_tree_new_inverted(profile->tree, 3);
  g_assert_cmpuint(inverted->nodes->len, ==, 2);
}

static void test_cancel(void)
{
  g_autoptr(TmSession) session = deep_session(10);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  TmProgress progress = {cancellable};
  tm_profile_unref(tm_profile_new(session, &TM_SCOPE_WHOLE, NULL, &progress, NULL));
  g_assert_cmpfloat(tm_progress_get_fraction(&progress), ==, 1);
  g_cancellable_cancel(cancellable);
  g_assert_null(tm_profile_new(session, &TM_SCOPE_WHOLE, NULL, &progress, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void add_sample(TmSession *session, guint32 thread, const char *stack, double start,
                       float weight)
{
  TmSample sample = {start, weight, sample_add_stack(session, thread, stack, weight, 0)};
  g_array_append_val(session->samples, sample);
}

static void test_range_cuts_samples(void)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_SAMPLED, 2);
  add_sample(session, 1, "A#wait", 0, 10);
  add_sample(session, 0, "A#early", 1, 1);
  add_sample(session, 0, "A#inside", 2, 1);
  add_sample(session, 0, "A#across", 3, 4);
  TmScope scope = {2, 4, FALSE, TM_NONE, TM_NONE};
  g_autoptr(TmProfile) both = tm_profile_new(session, &scope, NULL, NULL, NULL);
  g_assert_cmpfloat(figures(both, "A#wait")->self, ==, 2);
  g_assert_cmpfloat(figures(both, "A#inside")->self, ==, 1);
  g_assert_cmpfloat(figures(both, "A#across")->self, ==, 1);
  g_assert_cmpuint(sample_row(both, "A#early"), ==, TM_NONE);
  g_assert_false(both->view->has_calls);

  scope.thread = 0;
  g_autoptr(TmProfile) one = tm_profile_new(session, &scope, NULL, NULL, NULL);
  g_assert_cmpfloat(one->total, ==, 2);
  scope.from = scope.to = 20;
  g_autoptr(TmProfile) none = tm_profile_new(session, &scope, NULL, NULL, NULL);
  g_assert_cmpuint(none->view->threads->len, ==, 0);
  g_assert_cmpfloat(none->total, ==, 0);
}

static void test_range_on_traced_data(void)
{
  g_autoptr(TmSession) session = deep_session(3);
  TmScope scope = {20, 30, FALSE, TM_NONE, TM_NONE};
  g_autoptr(TmProfile) profile = tm_profile_new(session, &scope, NULL, NULL, NULL);
  g_assert_cmpfloat(profile->total, ==, 3);
  g_assert_nonnull(strstr(profile->view->notes->pdata[0], "range does not apply"));
}

static void test_late_sampler(void)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_SAMPLED, 1);
  add_sample(session, 0, "main", 0, 1);
  tm_session_add_process(session);
  TmProcess *server = tm_session_process(session, 0), *child = tm_session_process(session, 1);
  server->sampled = 99;
  child->sampled = child->overdue = 1;
  g_autoptr(TmProfile) on_time = tm_profile_new(session, &TM_SCOPE_WHOLE, NULL, NULL, NULL);
  g_assert_cmpuint(on_time->view->notes->len, ==, 0);

  server->overdue = 24;
  g_autoptr(TmProfile) late = tm_profile_new(session, &TM_SCOPE_WHOLE, NULL, NULL, NULL);
  g_assert_cmpuint(late->view->notes->len, ==, 1);
  g_assert_nonnull(strstr(late->view->notes->pdata[0], "waiting for 25% of the time"));
}

static gboolean hides(TmFilterKind kind, const char *pattern, const char *frame)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_TRACED, 1);
  tm_session_process(session, 0)->library_dirs = g_strsplit("/opt/rb/std", " ", -1);
  tm_session_intern_method(session, "Other#method", "other.rb", 1);
  sample_add_stack(session, 0, frame, 1, 1);
  g_autoptr(TmSettings) filters = tm_settings_new();
  if (pattern)
    tm_settings_add_filter(filters, pattern, kind, TRUE);
  filters->hide_libraries = pattern == NULL;
  g_autoptr(TmProfile) profile = sample_profile(session, filters);
  g_assert_cmpfloat(profile->total, ==, 1);
  return profile->view->n_hidden == 1;
}

static void test_filters(void)
{
  static const struct {
    TmFilterKind kind;
    const char *pattern; /* NULL for the libraries switch */
    const char *hidden, *kept;
  } cases[] = {
      {TM_FILTER_METHOD, "A#m", "A#m", "A.m"},
      {TM_FILTER_METHOD, "A::m", "A.m", "B::A.m"},
      {TM_FILTER_METHOD, " m() ", "#<Class:0x1>#m", "A#mm"},
      {TM_FILTER_METHOD, "A#m", "block (2 levels) in A#m", "block in B#m"},
      {TM_FILTER_METHOD, "Integer#\\*", "Integer#*", "Integer#+"},
      {TM_FILTER_METHOD, "*", "A#<=>", "(garbage collection)"},
      {TM_FILTER_CLASS, "Log", "Log.open", "Logger#info"},
      {TM_FILTER_CLASS, "A::*", "A::B::C#m", "A#m"},
      {TM_FILTER_FILE, "user.rb", "m@/app/user.rb", "m@/app/superuser.rb"},
      {TM_FILTER_FILE, "./app/models", "m@/srv/app/models/a/b.rb", "m@/srv/app/models2/b.rb"},
      {TM_FILTER_FILE, "*_spec.rb", "m@spec/a_spec.rb", "m"},
      {TM_FILTER_GEM, "rack", "m@/l/gems/3.1.0/gems/rack-2.2.4/a.rb",
       "m@/l/gems/rack-test-2.0/a.rb"},
      {TM_FILTER_GEM, "oj", "m@/l/gems/oj-3.1.0-x86_64-linux/a.rb", "m@/home/gems/oj/a.rb"},
      {TM_FILTER_GEM, "active*", "m@/b/bundler/gems/activejob-0a1b2c3d4e5f/a.rb", "m@/active/a.rb"},
      {TM_FILTER_GEM, "json", "m@/opt/rb/std/json/common.rb", "m@/opt/rb/std/jsonish.rb"},
      {TM_FILTER_GEM, "puma", "m@gem:puma-6.0.1:lib/puma.rb", "m@lib/puma.rb"},
      {0, NULL, "m@/opt/rb/std/set.rb", "m@/opt/rb/stdio/set.rb"},
      {0, NULL, "m@/usr/lib/ruby/3.1.0/set.rb", "m@/app/lib/ruby/parser.rb"},
      {0, NULL, "m@/v/gems/rack-2.2.4/lib/rack.rb", "m@/home/gems/mine/lib/mine.rb"},
      {0, NULL, "Array#each", "Mine#each@mine.rb"},
      {0, NULL, "Array#each@<internal:array>", "(garbage collection)"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("%s", cases[i].hidden);
    gboolean hidden = hides(cases[i].kind, cases[i].pattern, cases[i].hidden);
    gboolean kept = !hides(cases[i].kind, cases[i].pattern, cases[i].kept);
    g_assert_true(hidden && kept);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/profile/against-model", test_against_model);
  g_test_add_func("/profile/lines-add-up-by-method", test_lines_add_up_by_method);
  g_test_add_func("/profile/deep-recursion", test_deep_recursion);
  g_test_add_func("/profile/cancel", test_cancel);
  g_test_add_func("/profile/range-cuts-samples", test_range_cuts_samples);
  g_test_add_func("/profile/range-on-traced-data", test_range_on_traced_data);
  g_test_add_func("/profile/late-sampler", test_late_sampler);
  g_test_add_func("/profile/filters", test_filters);
  return g_test_run();
}
