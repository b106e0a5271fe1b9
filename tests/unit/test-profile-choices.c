/* Views of one state, or of some requests, and who held the GVL. */
#include "analysis/profile/choice-notes.h"
#include "analysis/profile/gvl-holders.h"
#include "core/error.h"
#include "thread-sample.h"

#define SHOW "Web#show@/app/web.rb"
#define MAILER "Jobs#run@/app/jobs.rb;Mailer#render@/app/mailer.rb"
#define assert_near(a, b) g_assert_cmpfloat_with_epsilon(a, b, 1e-4)

/* Thread 0 serves two requests, one with another inside it. Thread 1 runs a job meanwhile. */
static TmSession *new_server(void)
{
  TmSession *session = sample_profile_session(TM_PROFILE_SAMPLED, 2);
  sample_add_request(session, 0, "Web#show", (TmInterval){0, 3}, 0);
  sample_add_request(session, 0, "Web#show", (TmInterval){10, 26}, 0);
  sample_add_request(session, 0, "Db#find", (TmInterval){11, 15}, 2);
  sample_add_request(session, 1, "MailJob", (TmInterval){15, 26}, 0);
  sample_add_timed(session, 0, SHOW, TM_THREAD_RUNNING, (TmInterval){0, 1}, 1);
  sample_add_timed(session, 0, SHOW, TM_THREAD_BLOCKED, (TmInterval){1, 3}, 1);
  sample_add_timed(session, 0, "Queue#pop", TM_THREAD_BLOCKED, (TmInterval){3, 10}, 0);
  sample_add_timed(session, 0, SHOW ";(garbage collection)", TM_THREAD_GC, (TmInterval){10, 11}, 2);
  sample_add_timed(session, 0, SHOW ";IO#read", TM_THREAD_BLOCKED, (TmInterval){11, 15}, 3);
  sample_add_timed(session, 0, SHOW ";" TM_GVL_FRAME, TM_THREAD_GVL, (TmInterval){15, 25}, 2);
  sample_add_timed(session, 0, SHOW ";" TM_GC_WAIT_FRAME, TM_THREAD_GC, (TmInterval){25, 26}, 2);
  sample_add_timed(session, 1, MAILER ";ERB#result@/x/gems/erb-4.0/lib/erb.rb;String#+",
                   TM_THREAD_RUNNING, (TmInterval){15, 21}, 4);
  sample_add_timed(session, 1, "Jobs#run@/app/jobs.rb", TM_THREAD_RUNNING, (TmInterval){21, 23}, 4);
  tm_session_finish(session);
  return session;
}

static double total_of(TmSession *session, TmScope scope, TmStateChoice state)
{
  g_autoptr(TmStackView) view =
      tm_stack_view_new_shaped(session, &scope, NULL, &(TmStackShape){.state = state}, NULL, NULL);
  g_autoptr(TmProfile) profile = tm_profile_new_from_view(view, NULL, NULL, NULL);
  double sampled = 0;
  TmSample sample;
  for (guint i = 0; i < session->samples->len; i++)
    sampled += tm_stack_view_sample(view, i, &sample) ? sample.weight : 0;
  assert_near(sampled, profile->total);
  assert_near(view->state_totals[state], profile->total);
  return profile->total;
}

static void test_states(void)
{
  g_autoptr(TmSession) session = new_server();
  const double totals[] = {[TM_SHOW_ALL_STATES] = 34,
                           [TM_SHOW_RUNNING] = 10,
                           [TM_SHOW_GVL] = 11,
                           [TM_SHOW_BLOCKED] = 13,
                           [TM_SHOW_WAITING] = 24};
  for (guint state = 0; state < G_N_ELEMENTS(totals); state++)
    assert_near(total_of(session, TM_SCOPE_WHOLE, state), totals[state]);
  assert_near(total_of(session, (TmScope){2, 12, FALSE, TM_NONE, 0}, TM_SHOW_BLOCKED), 9);
}

static void test_requests(void)
{
  g_autoptr(TmSession) session = new_server();
  TmScope scope = TM_SCOPE_WHOLE;
  scope.requests = (TmRequestChoice){TRUE, tm_string_table_find(&session->strings, "Web#show")};
  assert_near(total_of(session, scope, TM_SHOW_ALL_STATES), 19);
  assert_near(total_of(session, scope, TM_SHOW_BLOCKED), 6);
  scope.requests.slowest = 0.01;
  assert_near(total_of(session, scope, TM_SHOW_ALL_STATES), 16);

  TmRequestSlice *slowest = (TmRequestSlice *)tm_session_find_request(session, 2);
  slowest->uncollected = TRUE;
  assert_near(total_of(session, scope, TM_SHOW_ALL_STATES), 3);
  scope.all_collections = TRUE;
  assert_near(total_of(session, scope, TM_SHOW_ALL_STATES), 16);
  slowest->slice.unfinished = TRUE;
  assert_near(total_of(session, scope, TM_SHOW_ALL_STATES), 3);
  scope.requests = (TmRequestChoice){.id = 3};
  assert_near(total_of(session, scope, TM_SHOW_ALL_STATES), 4);
}

static void test_carried_choice(void)
{
  g_autoptr(TmSession) session = new_server();
  g_autoptr(TmSession) other = sample_profile_session(TM_PROFILE_SAMPLED, 1);
  guint32 label = sample_add_request(other, 0, "MailJob", (TmInterval){0, 1}, 0)->slice.label;
  TmRequestChoice job = {TRUE, tm_string_table_find(&session->strings, "MailJob")};
  g_assert_cmpuint(tm_request_choice_carry(session, job, other).label, ==, label);
  g_assert_cmpuint(tm_request_choice_carry(session, (TmRequestChoice){.id = 4}, other).id, ==, 0);
}

static void assert_refused(TmSession *session, TmRequestChoice requests, TmStateChoice state,
                           const char *reason)
{
  g_autoptr(GError) error = NULL;
  TmScope scope = {-INFINITY, INFINITY, FALSE, TM_NONE, TM_NONE, requests};
  g_assert_null(tm_stack_view_new_shaped(session, &scope, NULL, &(TmStackShape){.state = state},
                                         NULL, &error));
  g_assert_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE);
  g_assert_nonnull(strstr(error->message, reason));
}

static void test_refusals(void)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_TRACED, 1);
  sample_add_stack(session, 0, "a", 1, 1);
  assert_refused(session, (TmRequestChoice){0}, TM_SHOW_RUNNING, "running from waiting");
  assert_refused(session, (TmRequestChoice){.id = 1}, TM_SHOW_ALL_STATES, "no requests");
  sample_add_timed(session, 0, "a", TM_THREAD_WAITING, (TmInterval){0, 1}, 0);
  sample_add_request(session, 0, "a", (TmInterval){0, 1}, 0);
  assert_refused(session, (TmRequestChoice){0}, TM_SHOW_GVL, "Ruby 3.1");
  assert_refused(session, (TmRequestChoice){0}, TM_SHOW_BLOCKED, "Ruby 3.1");
  assert_refused(session, (TmRequestChoice){.id = 1}, TM_SHOW_WAITING, "no timestamps");
}

static void test_traced_waits(void)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_TRACED, 1);
  sample_add_stack(session, 0, "main;add", 1, 50);
  sample_add_stack(session, 0, "main;read", 1, 7);
  sample_add_timed(session, 0, "main;read", TM_THREAD_BLOCKED, (TmInterval){0, 4}, 0);
  g_autoptr(TmStackView) view = tm_stack_view_new_shaped(
      session, &TM_SCOPE_WHOLE, NULL, &(TmStackShape){.state = TM_SHOW_BLOCKED}, NULL, NULL);
  g_autoptr(TmProfile) profile = tm_profile_new_from_view(view, NULL, NULL, NULL);
  g_assert_cmpuint(sample_row(profile, "add"), ==, TM_NONE);
  g_assert_cmpuint(tm_profile_row(profile, sample_row(profile, "read"))->figures.calls, ==, 7);
  assert_near(profile->total, 4);
}

static void test_waits_are_nobodys_code(void)
{
  g_autoptr(TmSession) session = new_server();
  g_autoptr(TmSettings) filters = tm_settings_new();
  filters->hide_libraries = TRUE;
  g_autoptr(TmProfile) profile = sample_profile(session, filters);
  g_assert_cmpuint(sample_row(profile, "IO#read"), ==, TM_NONE);
  assert_near(tm_profile_row(profile, sample_row(profile, TM_GVL_FRAME))->figures.self, 10);
  assert_near(tm_profile_row(profile, sample_row(profile, TM_GC_WAIT_FRAME))->figures.self, 1);
}

static void test_holders_by_samples(void)
{
  g_autoptr(TmSession) session = new_server();
  g_autoptr(TmGvlHolders) holders = tm_gvl_holders_new(session, &TM_SCOPE_WHOLE, NULL, NULL, NULL);
  assert_near(holders->waited, 10);
  assert_near(holders->unaccounted, 2);
  assert_near(tm_gvl_holder(holders, TM_HOLDERS_BY_LABEL, 0)->seconds, 8);
  g_autofree char *text = tm_describe_gvl_holders(session, holders, tm_format_value);
  g_assert_nonnull(strstr(text, "held by: Mailer#render for MailJob, 60"));
  g_assert_nonnull(strstr(text, "For 20"));

  g_autoptr(TmGvlHolders) late =
      tm_gvl_holders_new(session, &(TmScope){20, 23, FALSE, TM_NONE, 0}, NULL, NULL, NULL);
  assert_near(late->waited, 3);
  const TmGvlHolder *chief = tm_gvl_holder(late, TM_HOLDERS_BY_METHOD, 0);
  g_assert_cmpstr(tm_session_method(session, chief->method)->name, ==, "Jobs#run");
  assert_near(chief->seconds, 2);

  g_autoptr(TmRequestSet) quick = tm_request_set_new(session, &(guint32){1}, 1);
  g_autoptr(TmGvlHolders) none = tm_gvl_holders_new(session, &TM_SCOPE_WHOLE, quick, NULL, NULL);
  g_assert_null(tm_describe_gvl_holders(session, none, tm_format_value));
}

/* Thread 0 runs for a fifth of the time itself, and another process's thread is always running. */
static void test_holders_by_states(void)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_NONE, 3);
  TmInterval times = {0, 10};
  guint32 stranger = tm_session_add_thread(session, tm_session_add_process(session), "main");
  const float running[] = {0.2F, 0.6F, 0.2F, 1};
  for (guint32 i = 0; i <= stranger; i++)
    sample_add_states(
        session, i, times,
        (TmStateTimes){{[TM_THREAD_RUNNING] = running[i], [TM_THREAD_GVL] = 1 - running[i]}});
  sample_add_request(session, 0, "Web#show", (TmInterval){0, 5}, 0);
  sample_add_request(session, 1, "MailJob", times, 0);
  tm_session_finish(session);
  g_autoptr(TmRequestSet) web = tm_request_set_new(session, &(guint32){1}, 1);
  g_autoptr(TmGvlHolders) holders = tm_gvl_holders_new(session, &TM_SCOPE_WHOLE, web, NULL, NULL);
  assert_near(holders->waited, 4);
  assert_near(holders->unaccounted, 0);
  g_assert_cmpuint(holders->lists[TM_HOLDERS_BY_THREAD]->len, ==, 2);
  const TmGvlHolder *chief = tm_gvl_holder(holders, tm_gvl_holders_best_list(holders), 0);
  assert_near(chief->seconds, 3);
  g_autofree char *name = tm_describe_gvl_holder(session, chief);
  g_assert_true(g_str_has_prefix(name, "MailJob in thread “worker"));
}

/* Threads take turns at random, and the truth is counted turn by turn. */
static void test_holders_against_a_count(void)
{
  enum {
    N_THREADS = 6
  };
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_SAMPLED, N_THREADS);
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  double truth[N_THREADS] = {0};
  for (int turn = 0; turn < 2000; turn++) {
    TmInterval times = {turn / 64.0, (turn + 1) / 64.0};
    guint32 holder = g_rand_int_range(random, 0, N_THREADS);
    sample_add_timed(session, holder, SHOW, TM_THREAD_RUNNING, times, 0);
    for (guint32 i = 0; i < N_THREADS; i++) {
      if (i != holder && g_rand_boolean(random)) {
        sample_add_timed(session, i, TM_GVL_FRAME, TM_THREAD_GVL, times, 0);
        truth[holder] += 1 / 64.0;
      }
    }
  }
  tm_session_finish(session);
  g_autoptr(TmGvlHolders) holders = tm_gvl_holders_new(session, &TM_SCOPE_WHOLE, NULL, NULL, NULL);
  g_assert_cmpuint(holders->lists[TM_HOLDERS_BY_THREAD]->len, ==, N_THREADS);
  for (guint i = 0; i < N_THREADS; i++) {
    const TmGvlHolder *holder = tm_gvl_holder(holders, TM_HOLDERS_BY_THREAD, i);
    assert_near(holder->seconds, truth[holder->thread]);
  }
  g_assert_cmpuint(tm_gvl_holder(holders, TM_HOLDERS_BY_METHOD, 0)->thread, ==, TM_NONE);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/choices/states", test_states);
  g_test_add_func("/choices/requests", test_requests);
  g_test_add_func("/choices/carried", test_carried_choice);
  g_test_add_func("/choices/refusals", test_refusals);
  g_test_add_func("/choices/traced-waits", test_traced_waits);
  g_test_add_func("/choices/waits-are-nobodys-code", test_waits_are_nobodys_code);
  g_test_add_func("/holders/samples", test_holders_by_samples);
  g_test_add_func("/holders/states", test_holders_by_states);
  g_test_add_func("/holders/count", test_holders_against_a_count);
  return g_test_run();
}
