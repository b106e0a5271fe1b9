#include "analysis/comparison/stack-diff.h"

#include "analysis/common.h"
#include "analysis/comparison/run-methods.h"
#include "analysis/profile/sampling-error.h"
#include "analysis/profile/wording.h"
#include "core/error.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

/* The factors by which a stack must change: with enough runs, and with too few to show the noise.
 */
#define MIN_FACTOR 1.1
#define MIN_UNCONFIRMED_FACTOR 1.25
/* The most that is put down to the machine. */
#define MAX_DRIFT 2.0
#define MIN_SAMPLES_FOR_DRIFT 20
/* A callee with this part of a change explains it. */
#define EXPLAINING_SHARE 0.6

/* Traced times are no steadier than sampled ones, although they have no sampling error. */
static double sample_size_of(const TmRun *run)
{
  double size = run->sample_sizes[TM_METHOD_FIGURE_SELF];
  return size > 0 ? size : tm_run_assume_sample_size(run, TM_METHOD_FIGURE_SELF);
}

static TmSpread spread_of_node(const TmStackDiff *diff, guint32 node, TmSide side, double *error)
{
  const GPtrArray *runs = diff->comparison->runs[side];
  const float *totals = tm_merged_totals(&diff->merged, node) +
                        (side == TM_SIDE_NEW ? diff->comparison->runs[TM_SIDE_BASE]->len : 0);
  g_autofree double *values = g_new(double, runs->len);
  *error = 0;
  for (guint i = 0; i < runs->len; i++) {
    const TmRun *run = runs->pdata[i];
    values[i] = totals[i];
    *error = fmax(*error, tm_sampling_error(values[i], sample_size_of(run), run->sampled_extent));
  }
  return tm_spread_of(values, runs->len);
}

static double rise_of(const TmChange *change)
{
  return change->new.median - change->base.median;
}

TmChange tm_stack_diff_change(const TmStackDiff *diff, guint32 node)
{
  double base_error, new_error;
  TmSpread base = spread_of_node(diff, node, TM_SIDE_BASE, &base_error);
  TmSpread new = spread_of_node(diff, node, TM_SIDE_NEW, &new_error);
  TmChange change = tm_change_of(base, new, FALSE);
  tm_change_allow_for_sampling(&change, base_error, new_error, diff->merged.table.nodes->len);

  double size = fabs(rise_of(&change)), lesser = MIN(base.median, new.median);
  double drift = fmax(rise_of(&change) > 0 ? diff->drift : 1 / diff->drift, 1);
  if (change.outcome == TM_OUTCOME_UNCONFIRMED
          ? size <= change.error + lesser * (MIN_UNCONFIRMED_FACTOR * drift - 1)
          : change.outcome > TM_OUTCOME_NOISE && size <= lesser * (MIN_FACTOR - 1))
    change.outcome = TM_OUTCOME_NOISE;
  return change;
}

static gint compare_factors(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(*(const double *)a, *(const double *)b);
}

/* A busy machine slows all methods alike. This is the factor that three in four of them reach.
 * One method alone does not tell. */
static double find_drift(const TmComparison *comparison)
{
  double least = MIN_SAMPLES_FOR_DRIFT * sample_size_of(tm_comparison_run(comparison, 0));
  g_autoptr(GArray) factors = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint i = 0; i < comparison->methods->len; i++) {
    const TmChange *self =
        &g_array_index(comparison->methods, TmMethodChange, i).figures[TM_METHOD_FIGURE_SELF];
    double factor = 1 + self->relative;
    if (tm_runs_are_enough(&self->base, &self->new))
      return 1;
    if (self->base.median + self->new.median >= 2 * least)
      g_array_append_val(factors, factor);
  }
  if (factors->len < 2)
    return 1;
  g_array_sort(factors, compare_factors);
  double high = g_array_index(factors, double, factors->len / 4);
  double low = g_array_index(factors, double, factors->len - 1 - factors->len / 4);
  return low > 1 ? MIN(low, MAX_DRIFT) : high < 1 ? MAX(high, 1 / MAX_DRIFT) : 1;
}

static TmUnit unit_of(const TmStackDiff *diff)
{
  return tm_weight_display_unit(diff->merged.session->weight_unit);
}

static const TmMethod *method_of(const TmDiffSide *side, guint32 node)
{
  return tm_session_method(side->diff->merged.session,
                           tm_call_tree_node(side->profile->tree, node)->method);
}

/* By how much a node of the side's tree is larger there than on the other side; 0 if in noise. */
static double excess_of(const TmDiffSide *side, guint32 node)
{
  TmChange change = tm_stack_diff_change(side->diff, side->merged_nodes[node]);
  double excess = side->side == TM_SIDE_NEW ? rise_of(&change) : -rise_of(&change);
  return change.outcome > TM_OUTCOME_NOISE ? fmax(excess, 0) : 0;
}

/* A method of the program's own says most, and one in C least. A script's top level, such as
 * "<main>", holds everything. */
static int interest_in(const TmDiffSide *side, guint32 node)
{
  const TmMethod *method = method_of(side, node);
  gboolean is_own =
      g_hash_table_contains(side->diff->merged.own_code, GUINT_TO_POINTER(method->location));
  return is_own && !g_str_has_suffix(method->name, ">") ? 2 : method->file != NULL;
}

/* Of the frames that explain the largest excess, the deepest of most interest; or TM_NONE. */
static guint32 find_largest_excess(const TmDiffSide *side)
{
  const TmCallTree *tree = side->profile->tree;
  guint32 found = TM_NONE;
  double most = 0;
  for (guint32 i = 0; i < tree->nodes->len; i++) {
    double excess = tm_call_tree_node(tree, i)->figures.total > most ? excess_of(side, i) : 0;
    if (excess > most)
      most = excess, found = i;
  }
  for (guint32 at = found; at != TM_NONE;) {
    const TmTreeNode *node = tm_call_tree_node(tree, at);
    if (interest_in(side, at) >= interest_in(side, found))
      found = at;
    at = TM_NONE;
    for (guint32 i = node->first_child; i < node->first_child + node->n_children; i++)
      if (excess_of(side, i) >= EXPLAINING_SHARE * most)
        at = i;
  }
  return found;
}

static gboolean say_largest_excess(const TmDiffSide *side, GString *text)
{
  guint32 node = side->largest;
  if (node == TM_NONE)
    return FALSE;
  TmChange change = tm_stack_diff_change(side->diff, side->merged_nodes[node]);
  g_autoptr(TmWords) words = tm_words_new();
  tm_say(text,
         side->side == TM_SIDE_NEW ? _("The largest rise is in %s, from %s to %s.")
                                   : _("The largest fall is in %s, from %s to %s."),
         tm_words_take(words, tm_printable_text(method_of(side, node)->name)),
         tm_words_value(words, change.base.median, unit_of(side->diff)),
         tm_words_value(words, change.new.median, unit_of(side->diff)));
  return TRUE;
}

static char *summarise(const TmStackDiff *diff)
{
  GString *text = g_string_new(NULL);
  gboolean rose = say_largest_excess(&diff->sides[TM_SIDE_NEW], text);
  gboolean fell = say_largest_excess(&diff->sides[TM_SIDE_BASE], text);
  TmChange whole = tm_stack_diff_change(diff, 0);
  if (!rose && !fell)
    tm_say(text, "%s", _("No stack changed beyond sampling error and noise."));
  else if (!tm_runs_are_enough(&whole.base, &whole.new))
    tm_say(text, "%s", _("It takes three runs on each side to confirm that."));
  g_autofree char *drift = tm_change_format(diff->drift - 1);
  if (fmax(diff->drift, 1 / diff->drift) >= MIN_FACTOR)
    tm_say(text,
           _("Nearly all methods changed alike. The machine may have done that, so a change of %s "
             "is taken for noise."),
           drift);
  return g_string_free(text, FALSE);
}

void tm_stack_diff_describe_node(const TmStackDiff *diff, guint32 node, GString *text)
{
  TmChange change = tm_stack_diff_change(diff, node);
  g_autoptr(TmWords) words = tm_words_new();
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    g_string_append_printf(
        text, "\n%s: %s", diff->comparison->names[side],
        tm_words_take(words, tm_spread_format(tm_change_side(&change, side), unit_of(diff))));
  const char *outcome = change.outcome == TM_OUTCOME_WORSE    ? _("higher")
                        : change.outcome == TM_OUTCOME_BETTER ? _("lower")
                                                              : tm_outcome_label(change.outcome);
  g_string_append_printf(g_string_append_c(text, '\n'), _("Change: %s (%s)"),
                         tm_words_take(words, tm_change_format(change.relative)), outcome);
}

static gboolean lay_out_side(TmStackDiff *diff, TmSide side, TmProgress *progress, GError **error)
{
  TmScope scope = TM_SCOPE_WHOLE;
  scope.thread = side;
  TmProfile *profile = tm_profile_new(diff->merged.session, &scope, NULL, progress, error);
  if (!profile)
    return FALSE;
  guint32 *nodes = g_new0(guint32, profile->tree->nodes->len);
  diff->sides[side] = (TmDiffSide){diff, side, profile, nodes};
  for (guint32 i = 1; i < profile->tree->nodes->len; i++)
    nodes[i] = tm_stack_table_child(&diff->merged.table,
                                    nodes[tm_call_tree_node(profile->tree, i)->parent],
                                    method_of(&diff->sides[side], i)->location);
  return TRUE;
}

gboolean tm_comparison_check_stacks(const TmComparison *comparison, GError **error)
{
  if (comparison->methods && tm_comparison_run(comparison, 0)->stacks)
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                      comparison->methods ? _("A flame graph needs whole stacks, and these files "
                                              "have only pairs of caller and callee.")
                                          : tm_comparison_explain_no_methods(comparison));
  return FALSE;
}

TmStackDiff *tm_stack_diff_new(const TmComparison *comparison, TmProgress *progress, GError **error)
{
  if (!tm_comparison_check_stacks(comparison, error))
    return NULL;
  g_autoptr(TmStackDiff) diff = g_new0(TmStackDiff, 1);
  diff->comparison = comparison;
  diff->drift = find_drift(comparison);
  if (!tm_merged_stacks_init(&diff->merged, comparison, progress, error) ||
      !lay_out_side(diff, TM_SIDE_BASE, progress, error) ||
      !lay_out_side(diff, TM_SIDE_NEW, progress, error))
    return NULL;
  tm_stack_table_drop_index(&diff->merged.table);
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    diff->sides[side].largest = find_largest_excess(&diff->sides[side]);
  diff->summary = summarise(diff);
  return g_steal_pointer(&diff);
}

void tm_stack_diff_free(TmStackDiff *diff)
{
  for (TmSide side = 0; side < TM_N_SIDES; side++) {
    g_clear_pointer(&diff->sides[side].profile, tm_profile_unref);
    g_free(diff->sides[side].merged_nodes);
  }
  tm_merged_stacks_clear(&diff->merged);
  g_free(diff->summary);
  g_free(diff);
}
