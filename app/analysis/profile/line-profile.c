#include "analysis/profile/line-profile.h"

#include "core/error.h"

#include <glib/gi18n.h>

/* The walk's way down from a node that has figures. */
typedef struct {
  guint32 node;
  guint32 row;      /* TM_NONE if its figures are its caller's */
  guint32 owner;    /* the row that takes its own figures */
  TmNodeWeight sum; /* with its callees so far */
} Step;

typedef struct {
  TmLineProfile *profile;
  GHashTable *row_of_location, *row_of_place; /* each gives the row plus one */
  GArray *path;                               /* Step */
  GArray *on_path;                            /* guint32 for each row: how often it is */
} Walk;

gboolean tm_session_check_lines(const TmSession *session, GError **error)
{
  if (!tm_session_check_profile(session, error))
    return FALSE;
  gboolean has_sources = FALSE;
  for (guint32 i = 0; i < session->stacks.nodes->len; i++) {
    const TmLocation *location =
        tm_session_location(session, tm_stack_table_node(&session->stacks, i)->location);
    if (location->line)
      return TRUE;
    has_sources |= tm_session_method(session, location->method)->file != NULL;
  }
  g_set_error_literal(
      error, TM_ERROR, TM_ERROR_UNAVAILABLE,
      !session->recorded ? _("This file does not say which lines were running.")
      : session->profile == TM_PROFILE_TRACED
          ? _("Traced times have no lines. To get some, record in sample mode.")
      : has_sources ? _("This recording has no lines: an earlier Tidemark made it, or its Ruby did "
                        "not tell them.")
                    : _("This recording has no lines, because no sample fell in Ruby code."));
  return FALSE;
}

static gboolean has_source(const TmMethod *method)
{
  return method->file && !g_str_has_prefix(method->file, "<internal:");
}

static guint32 add_row(Walk *walk, const TmLocation *location)
{
  const TmMethod *method = tm_session_method(walk->profile->view->session, location->method);
  gboolean is_nobodys = location->method <= TM_METHOD_GC || tm_method_is_wait(method);
  if (!is_nobodys && !has_source(method))
    return TM_NONE;
  guint32 line = is_nobodys ? 0 : location->line;
  g_autofree char *place =
      line ? g_strdup_printf("%u:%s", line, method->file) : g_strdup_printf("%u", location->method);
  GArray *rows = walk->profile->rows;
  guint32 found = GPOINTER_TO_UINT(g_hash_table_lookup(walk->row_of_place, place));
  if (found)
    return found - 1;
  g_array_append_vals(rows, &(TmLineRow){location->method, line}, 1);
  g_array_set_size(walk->on_path, rows->len);
  g_hash_table_insert(walk->row_of_place, g_steal_pointer(&place), GUINT_TO_POINTER(rows->len));
  return rows->len - 1;
}

static guint32 find_row(Walk *walk, guint32 location)
{
  gpointer found;
  if (g_hash_table_lookup_extended(walk->row_of_location, GUINT_TO_POINTER(location), NULL, &found))
    return GPOINTER_TO_UINT(found) - 1;
  guint32 row = add_row(walk, tm_session_location(walk->profile->view->session, location));
  g_hash_table_insert(walk->row_of_location, GUINT_TO_POINTER(location), GUINT_TO_POINTER(row + 1));
  return row;
}

static Step *last_step(const Walk *walk)
{
  return walk->path->len ? &g_array_index(walk->path, Step, walk->path->len - 1) : NULL;
}

static TmFigures *figures_of(const Walk *walk, guint32 row)
{
  return &g_array_index(walk->profile->rows, TmLineRow, row).figures;
}

static void enter(Walk *walk, guint32 node)
{
  const TmStackView *view = walk->profile->view;
  const Step *caller = last_step(walk);
  Step step = {node, TM_NONE, .sum = view->weights[node]};
  if (!caller || view->frames[node].is_shown)
    step.row = find_row(walk, tm_stack_table_node(&view->session->stacks, node)->location);
  step.owner = step.row == TM_NONE && caller ? caller->owner : step.row;
  if (step.row != TM_NONE)
    g_array_index(walk->on_path, guint32, step.row)++;
  figures_of(walk, step.owner)->self += step.sum.self;
  figures_of(walk, step.owner)->self_allocations += step.sum.allocations;
  walk->profile->total += step.sum.self;
  g_array_append_val(walk->path, step);
}

static void leave(Walk *walk)
{
  Step step = *last_step(walk);
  g_array_set_size(walk->path, walk->path->len - 1);
  if (step.row != TM_NONE && --g_array_index(walk->on_path, guint32, step.row) == 0) {
    figures_of(walk, step.row)->total += step.sum.self;
    figures_of(walk, step.row)->total_allocations += step.sum.allocations;
  }
  Step *caller = last_step(walk);
  if (caller) {
    caller->sum.self += step.sum.self;
    caller->sum.allocations += step.sum.allocations;
  }
}

static gboolean walk_thread(Walk *walk, guint32 thread, TmProgress *progress, GError **error)
{
  const TmStackView *view = walk->profile->view;
  gsize done = 0;
  guint32 node = tm_session_thread(view->session, thread)->root;
  do {
    enter(walk, node);
    for (node = view->frames[node].first_callee; !node && last_step(walk); leave(walk))
      node = view->frames[last_step(walk)->node].next_sibling;
    if (!tm_progress_step(progress, done++, view->session->stacks.nodes->len, 0.4, 1, error))
      return FALSE;
  } while (node);
  return TRUE;
}

/* A row without a line is there to make the self figures add up. */
static void drop_idle_rows(GArray *rows)
{
  guint kept = 0;
  for (guint i = 0; i < rows->len; i++) {
    TmLineRow row = g_array_index(rows, TmLineRow, i);
    if (row.line || row.figures.self > 0 || row.figures.self_allocations > 0)
      g_array_index(rows, TmLineRow, kept++) = row;
  }
  g_array_set_size(rows, kept);
}

static double figure_for(const TmLineRow *row, TmReportOrder order)
{
  return order == TM_REPORT_BY_TOTAL  ? row->figures.total
         : order == TM_REPORT_BY_SELF ? row->figures.self
                                      : row->figures.self_allocations;
}

static gint compare_rows(gconstpointer a, gconstpointer b, gpointer order)
{
  double left = figure_for(a, GPOINTER_TO_UINT(order));
  double right = figure_for(b, GPOINTER_TO_UINT(order));
  return (left < right) - (left > right);
}

void tm_line_profile_sort(TmLineProfile *profile, TmReportOrder order)
{
  g_array_sort_with_data(profile->rows, compare_rows, GUINT_TO_POINTER(order));
}

TmLineProfile *tm_line_profile_new(TmStackView *view, const TmViewThread *thread,
                                   TmProgress *progress, GError **error)
{
  g_autoptr(TmLineProfile) profile = g_new(TmLineProfile, 1);
  *profile = (TmLineProfile){tm_stack_view_ref(view), thread ? thread->thread : TM_NONE,
                             .rows = g_array_new(FALSE, FALSE, sizeof(TmLineRow))};
  g_autoptr(GHashTable) row_of_location = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) row_of_place = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Step));
  g_autoptr(GArray) on_path = g_array_new(FALSE, TRUE, sizeof(guint32));
  Walk walk = {profile, row_of_location, row_of_place, path, on_path};
  guint n_threads = !view->frames ? 0 : thread ? 1 : view->threads->len;
  for (guint i = 0; i < n_threads; i++)
    if (!walk_thread(&walk, (thread ? thread : tm_stack_view_thread(view, i))->thread, progress,
                     error))
      return NULL;
  drop_idle_rows(profile->rows);
  tm_line_profile_sort(profile, TM_REPORT_BY_TOTAL);
  return g_steal_pointer(&profile);
}

void tm_line_profile_free(TmLineProfile *profile)
{
  tm_stack_view_unref(profile->view);
  g_array_unref(profile->rows);
  g_free(profile);
}

/* Each moment goes to the method's innermost line, so a block's line beats the one that yields. */
guint32 tm_find_hottest_line(const TmStackView *view, guint32 method)
{
  const TmSession *session = view->session;
  guint32 n_nodes = view->weights ? session->stacks.nodes->len : 0;
  g_autofree guint32 *innermost = g_new(guint32, n_nodes + 1); /* a line, or 0 */
  g_autoptr(GHashTable) weights = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  guint32 hottest = 0;
  double most = 0;
  for (guint32 i = 0; i < n_nodes; i++) {
    const TmNode *node = tm_stack_table_node(&session->stacks, i);
    const TmLocation *location = tm_session_location(session, node->location);
    innermost[i] = location->method == method && location->line ? location->line
                   : node->parent == TM_NONE                    ? 0
                                                                : innermost[node->parent];
    if (!innermost[i] || view->node_of[i] == TM_NONE)
      continue;
    double *weight = g_hash_table_lookup(weights, GUINT_TO_POINTER(innermost[i]));
    if (!weight)
      g_hash_table_insert(weights, GUINT_TO_POINTER(innermost[i]), weight = g_new0(double, 1));
    *weight += view->weights[i].self;
    if (*weight > most) {
      most = *weight;
      hottest = innermost[i];
    }
  }
  return hottest;
}

const char *tm_describe_line_accuracy(const TmSession *session)
{
  return session->recorded
             ? _("If YJIT was on, a line that calls no method may count for an earlier line that "
                 "does, or for no line.")
             : NULL;
}
