/* The query object, on a widget that shows the session which it was asked about. Needs a display.
 */
#include "ui/widgets/query.h"

typedef struct {
  GtkWidget *window, *widget;
  TmWorkspace *workspace;
  TmQuery *query;
  TmSession *shown;
  guint runs, answers;
} Fixture;

static int may_finish; /* work waits for this */

static Fixture *fixture_of(gpointer widget)
{
  return g_object_get_data(widget, "fixture");
}

static gboolean count_run(gpointer widget, TmQuestion *question)
{
  fixture_of(widget)->runs++;
  return TRUE;
}

static gpointer work(const TmQuestion *question, TmProgress *progress, GError **error)
{
  do
    g_usleep(10000);
  while (!g_atomic_int_get(&may_finish) && !g_cancellable_is_cancelled(progress->cancellable));
  return tm_session_ref(question->session);
}

static void show(gpointer widget, gpointer session, const GError *error)
{
  Fixture *fixture = fixture_of(widget);
  g_clear_pointer(&fixture->shown, tm_session_unref);
  fixture->shown = session;
  fixture->answers += session != NULL;
}

static const TmQuerySteps STEPS = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE,
    .on_change = TM_REFRESH_AFTERWARDS,
    .prepare = count_run,
    .work = work,
    .show = show,
    .free_result = (GDestroyNotify)tm_session_unref,
};

/* Lets work through until there is an answer. */
static void finish_run(Fixture *fixture)
{
  g_atomic_int_set(&may_finish, TRUE);
  for (guint before = fixture->answers; fixture->answers == before;)
    g_main_context_iteration(NULL, TRUE);
  g_atomic_int_set(&may_finish, FALSE);
}

static void wait_for_runs(Fixture *fixture, guint count)
{
  while (fixture->runs < count)
    g_main_context_iteration(NULL, TRUE);
}

/* Returns the new session, which the workspace owns. */
static TmSession *publish(Fixture *fixture, gboolean reloaded, gboolean growing)
{
  g_autoptr(TmSession) session = tm_session_new();
  session->growing = growing;
  tm_workspace_set_session(fixture->workspace, session, reloaded);
  return tm_workspace_get_session(fixture->workspace);
}

static void set_up(Fixture *fixture, gconstpointer data)
{
  g_autoptr(TmSettingsStore) store = tm_settings_store_new();
  fixture->workspace = tm_workspace_new(store);
  fixture->widget = adw_bin_new();
  g_object_set_data(G_OBJECT(fixture->widget), "fixture", fixture);
  fixture->query = tm_query_attach(fixture->widget, fixture->workspace, NULL, &STEPS);
  fixture->window = g_object_new(GTK_TYPE_WINDOW, "child", fixture->widget, NULL);
  gtk_window_present(GTK_WINDOW(fixture->window));
  while (!gtk_widget_get_mapped(fixture->widget))
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpuint(fixture->runs, ==, 0);
}

static void tear_down(Fixture *fixture, gconstpointer data)
{
  gtk_window_destroy(GTK_WINDOW(fixture->window));
  g_clear_pointer(&fixture->shown, tm_session_unref);
  g_assert_finalize_object(fixture->workspace);
}

static void test_hidden(Fixture *fixture, gconstpointer data)
{
  const TmSession *first = publish(fixture, FALSE, TRUE);
  finish_run(fixture);
  gtk_widget_set_visible(fixture->widget, FALSE);
  g_assert_true(fixture->shown == first);

  const TmSession *second = publish(fixture, TRUE, TRUE);
  g_assert_null(fixture->shown);
  g_assert_cmpuint(fixture->runs, ==, 1);
  gtk_widget_set_visible(fixture->widget, TRUE);
  g_assert_cmpuint(fixture->runs, ==, 2);
  finish_run(fixture);
  g_assert_true(fixture->shown == second);
}

static void test_growing(Fixture *fixture, gconstpointer data)
{
  const TmSession *first = publish(fixture, FALSE, TRUE);
  publish(fixture, TRUE, TRUE);
  const TmSession *latest = publish(fixture, TRUE, TRUE);
  finish_run(fixture);
  g_assert_true(fixture->shown == first);
  g_assert_cmpuint(fixture->runs, ==, 1);

  wait_for_runs(fixture, 2);
  finish_run(fixture);
  g_assert_true(fixture->shown == latest);
}

static void test_rest_is_cut_short(Fixture *fixture, gconstpointer data)
{
  publish(fixture, FALSE, TRUE);
  finish_run(fixture);
  publish(fixture, TRUE, TRUE);
  g_assert_cmpuint(fixture->runs, ==, 1);
  tm_workspace_select_range(fixture->workspace, 1, 2);
  g_assert_cmpuint(fixture->runs, ==, 2);

  finish_run(fixture);
  publish(fixture, TRUE, FALSE);
  g_assert_cmpuint(fixture->runs, ==, 3);
}

static void test_another_session(Fixture *fixture, gconstpointer data)
{
  publish(fixture, FALSE, FALSE);
  finish_run(fixture);
  tm_workspace_select_range(fixture->workspace, 1, 2);
  const TmSession *other = publish(fixture, FALSE, FALSE);
  g_assert_null(fixture->shown);
  finish_run(fixture);
  g_assert_true(fixture->shown == other);
}

static void test_ways_to_refresh(Fixture *fixture, gconstpointer data)
{
  publish(fixture, FALSE, FALSE);
  tm_query_refresh(fixture->query, TM_REFRESH_AFTERWARDS);
  g_assert_cmpuint(fixture->runs, ==, 1);
  finish_run(fixture);
  g_assert_cmpuint(fixture->runs, ==, 2);

  tm_query_refresh(fixture->query, TM_REFRESH_AT_ONCE);
  g_assert_cmpuint(fixture->runs, ==, 3);
  g_assert_nonnull(fixture->shown);
  tm_query_refresh(fixture->query, TM_REFRESH_FROM_EMPTY);
  g_assert_cmpuint(fixture->runs, ==, 4);
  g_assert_null(fixture->shown);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  gtk_init();
  g_test_add("/query/hidden", Fixture, NULL, set_up, test_hidden, tear_down);
  g_test_add("/query/growing", Fixture, NULL, set_up, test_growing, tear_down);
  g_test_add("/query/rest-is-cut-short", Fixture, NULL, set_up, test_rest_is_cut_short, tear_down);
  g_test_add("/query/another-session", Fixture, NULL, set_up, test_another_session, tear_down);
  g_test_add("/query/ways-to-refresh", Fixture, NULL, set_up, test_ways_to_refresh, tear_down);
  return g_test_run();
}
