#include "analysis/profile/listing.h"
#include "chart/flame/flame.h"
#include "core/method-name.h"
#include "profile-sample.h"

static TmProfile *make_profile(const TmSettings *filters)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_TRACED, 1);
  sample_add_stack(session, 0, "run;slow;leaf", 60, 1);
  sample_add_stack(session, 0, "run;slow", 25, 2);
  sample_add_stack(session, 0, "run;quick;leaf", 5, 9);
  sample_add_stack(session, 0, "run;quick;Übrig", 9.9, 3);
  sample_add_stack(session, 0, "run;tiny", 0.1, 4);
  return sample_profile(session, filters);
}

/* Each line's name, after a dot for each level. */
static void assert_lines(const TmListing *listing, const char *expected)
{
  const TmSession *session = tm_listing_get_profile(listing)->view->session;
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < tm_listing_length(listing); i++) {
    TmLine line = tm_listing_line(listing, i);
    g_string_append_printf(text, "%s%.*s%s", i ? " " : "", (int)line.depth, ".....",
                           tm_session_method(session, line.method)->name);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void assert_listing(TmListQuery query, const char *expected)
{
  g_autoptr(TmListing) listing = tm_listing_new(&query, NULL, NULL);
  assert_lines(listing, expected);
}

static void test_lists(void)
{
  g_autoptr(TmProfile) profile = make_profile(NULL);
  g_autofree char *search = tm_search_prepare(" üB ");
  assert_listing((TmListQuery){profile, .order = TM_BY_CALLS},
                 "leaf tiny Übrig slow (top) run quick");
  assert_listing((TmListQuery){profile, .search = "l", .order = TM_BY_NAME, .reversed = TRUE},
                 "slow leaf");
  assert_listing((TmListQuery){profile, .search = search}, "Übrig");
  assert_listing(
      (TmListQuery){profile, TM_LIST_CALLERS, sample_row(profile, "leaf"), .order = TM_BY_TOTAL},
      "slow quick");
  assert_listing(
      (TmListQuery){profile, TM_LIST_CALLEES, sample_row(profile, "run"), .order = TM_BY_SELF},
      "slow tiny quick");
}

static void test_top_down(void)
{
  g_autoptr(TmProfile) profile = make_profile(NULL);
  TmListQuery query = {profile, TM_LIST_TOP_DOWN, .order = TM_BY_TOTAL};
  g_autoptr(TmListing) listing = tm_listing_new(&query, NULL, NULL);
  assert_lines(listing, "(top) .run ..slow ...leaf ..quick ..tiny");
  tm_listing_set_open(listing, 4, TRUE);
  tm_listing_set_open(listing, 2, FALSE);
  assert_lines(listing, "(top) .run ..slow ..quick ...Übrig ...leaf ..tiny");
  g_assert_cmpuint(tm_listing_parent(listing, 6), ==, 1);

  g_autoptr(GArray) folds = g_array_new(FALSE, FALSE, sizeof(TmFold));
  g_array_append_vals(folds, &(TmFold){tm_listing_line(listing, 2).key, TRUE}, 1);
  g_array_append_vals(folds, &(TmFold){tm_listing_line(listing, 2).key, FALSE}, 1);
  g_autoptr(TmProfile) reloaded = make_profile(NULL);
  assert_listing((TmListQuery){reloaded, TM_LIST_TOP_DOWN, .order = TM_BY_TOTAL, .folds = folds},
                 "(top) .run ..slow ..quick ..tiny");
  query.search = "leaf";
  assert_listing(query, "(top) .run ..slow ...leaf ..quick ...leaf");
}

static void test_inverted(void)
{
  g_autoptr(TmProfile) profile = make_profile(NULL);
  TmListQuery query = {profile, TM_LIST_INVERTED, .order = TM_BY_TOTAL};
  g_autoptr(TmListing) listing = tm_listing_new(&query, NULL, NULL);
  tm_listing_set_open(listing, 0, TRUE);
  tm_listing_set_open(listing, 2, TRUE);
  assert_lines(listing, "leaf .slow .quick ..run slow Übrig tiny");
  g_assert_cmpfloat(tm_listing_line(listing, 3).figures.total, ==, 5);
}

static const char *name_of(const TmFlame *flame, guint32 node)
{
  if (node == TM_NONE)
    return NULL;
  guint32 method = tm_call_tree_node(flame->profile->tree, node)->method;
  return tm_session_method(flame->profile->view->session, method)->name;
}

static void test_flame(void)
{
  g_autoptr(TmProfile) profile = make_profile(NULL);
  g_autoptr(TmFlame) flame = tm_flame_new(profile);
  TmFlameViewport viewport = {1000, 100, 10};
  g_assert_cmpuint(tm_flame_count_rows(flame, 1000), ==, 4);
  g_assert_cmpstr(name_of(flame, tm_flame_node_at(flame, viewport, 599, 35)), ==, "leaf");
  g_assert_cmpstr(name_of(flame, tm_flame_node_at(flame, viewport, 601, 35)), ==, NULL);
  g_assert_cmpstr(name_of(flame, tm_flame_node_at(flame, viewport, 851, 25)), ==, "quick");

  flame->zoom = flame->selected = tm_flame_node_at(flame, viewport, 851, 25);
  g_assert_cmpstr(name_of(flame, tm_flame_node_at(flame, viewport, 601, 35)), ==, "Übrig");
  g_assert_cmpstr(name_of(flame, tm_flame_node_at(flame, viewport, 5, 15)), ==, "run");

  g_autoptr(TmProfile) reloaded = make_profile(NULL);
  g_autoptr(TmFlame) next = tm_flame_new(reloaded);
  g_autoptr(GArray) stack = tm_flame_stack_of(flame, flame->zoom);
  g_assert_cmpstr(name_of(next, tm_flame_find_stack(next, stack)), ==, "quick");

  /* The keyboard reaches a frame that is too narrow to draw. */
  flame->zoom = 0;
  tm_flame_move(flame, TM_FLAME_RIGHT, 1000);
  g_assert_cmpstr(name_of(flame, flame->selected), ==, "tiny");
  g_assert_cmpuint(flame->zoom, ==, flame->selected);
}

static void test_matches(void)
{
  g_autoptr(TmProfile) profile = make_profile(NULL);
  TmListQuery query = {profile, TM_LIST_TOP_DOWN, .search = "l", .order = TM_BY_TOTAL};
  g_autoptr(TmListing) listing = tm_listing_new(&query, NULL, NULL);
  assert_lines(listing, "(top) .run ..slow ...leaf ..quick ...leaf");
  g_assert_cmpuint(tm_listing_count_found(listing), ==, 3);
  g_assert_cmpuint(tm_listing_count_found_before(listing, 4), ==, 2);
  tm_listing_set_open(listing, 2, FALSE);
  g_assert_cmpuint(tm_listing_nth_found(listing, 1), ==, 4);

  g_autoptr(TmFlame) flame = tm_flame_new(profile);
  g_autoptr(GArray) nodes =
      tm_call_tree_search(profile->tree, profile->view->session, "i", NULL, NULL);
  g_assert_cmpuint(nodes->len, ==, 3);
  g_assert_cmpstr(name_of(flame, g_array_index(nodes, guint32, 1)), ==, "Übrig");
  tm_flame_reveal(flame, g_array_index(nodes, guint32, 2), 1000);
  g_assert_cmpstr(name_of(flame, flame->zoom), ==, "tiny");
  tm_flame_reveal(flame, g_array_index(nodes, guint32, 0), 1000);
  g_assert_cmpuint(flame->zoom, ==, 0);
}

static void test_focused_views_start_at_the_method(void)
{
  g_autoptr(TmProfile) whole = make_profile(NULL);
  TmStackShape shape = {{{tm_method_key(tm_profile_method(whole, sample_row(whole, "quick")))}}, 1};
  g_autoptr(TmStackView) view =
      tm_stack_view_new_shaped(whole->view->session, &TM_SCOPE_WHOLE, NULL, &shape, NULL, NULL);
  g_autoptr(TmProfile) profile = tm_profile_new_from_view(view, NULL, NULL, NULL);
  assert_listing((TmListQuery){profile, .order = TM_BY_TOTAL}, "quick Übrig leaf");
  assert_listing((TmListQuery){profile, TM_LIST_TOP_DOWN, .order = TM_BY_TOTAL},
                 "quick .Übrig .leaf");
  assert_listing((TmListQuery){profile, TM_LIST_CALLERS, sample_row(profile, "quick")}, "");

  TmListQuery query = {profile, TM_LIST_INVERTED, .order = TM_BY_TOTAL};
  g_autoptr(TmListing) inverted = tm_listing_new(&query, NULL, NULL);
  tm_listing_set_open(inverted, 0, TRUE);
  assert_lines(inverted, "Übrig .quick leaf");
  g_assert_false(tm_listing_line(inverted, 1).can_open);

  g_autoptr(TmFlame) flame = tm_flame_new(profile);
  g_assert_cmpuint(tm_flame_count_rows(flame, 1000), ==, 2);
  tm_flame_move(flame, TM_FLAME_UP, 1000);
  tm_flame_move(flame, TM_FLAME_UP, 1000);
  g_assert_cmpstr(name_of(flame, flame->selected), ==, "quick");
}

static void test_collector_names(void)
{
  static const char *const cases[][2] = {
      {"A::B#m", "A::B#m"}, {"block in A.m", "A.m"},  {"Integer#**", "Integer#\\*\\*"},
      {"(top)", NULL},      {"#<Class:0x1>#m", NULL}, {"<main>", NULL},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *pattern = tm_method_name_to_pattern(cases[i][0]);
    g_assert_cmpstr(pattern, ==, cases[i][1]);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/method-views/lists", test_lists);
  g_test_add_func("/method-views/top-down", test_top_down);
  g_test_add_func("/method-views/inverted", test_inverted);
  g_test_add_func("/method-views/flame", test_flame);
  g_test_add_func("/method-views/collector-names", test_collector_names);
  g_test_add_func("/method-views/matches", test_matches);
  g_test_add_func("/method-views/focused", test_focused_views_start_at_the_method);
  return g_test_run();
}
