#include "ui/pages/compare/answer.h"

#include "ui/pages/compare/run-list.h"

void tm_compare_details_free(gpointer data)
{
  TmCompareDetails *details = data;
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    g_ptr_array_unref(details->sides[side]);
  g_free(details->label);
  g_free(details);
}

void tm_compare_answer_free(gpointer data)
{
  TmCompareAnswer *answer = data;
  g_clear_pointer(&answer->diff, tm_stack_diff_free);
  g_clear_pointer(&answer->comparison, tm_comparison_free);
  g_clear_pointer(&answer->metrics, tm_sheet_free);
  g_clear_pointer(&answer->details, tm_sheet_free);
  tm_comparison_choices_clear(&answer->choices);
  g_free(answer);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmCompareAnswer, tm_compare_answer_free)

static void settle_choices(TmComparisonChoices *choices, const TmCompareDetails *details)
{
  g_autoptr(GPtrArray) sessions = g_ptr_array_new();
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    for (guint i = 0; i < details->sides[side]->len; i++)
      g_ptr_array_add(sessions, ((const TmListedRun *)details->sides[side]->pdata[i])->session);
  tm_comparison_choices_init(choices, sessions,
                             &(TmRunChoice){details->label, details->state, .keep_stacks = TRUE});
}

static GPtrArray *measure_side(const TmQuestion *question, TmSide side, const TmRunChoice *choice,
                               TmProgress *progress, GError **error)
{
  const GPtrArray *listed = ((const TmCompareDetails *)question->details)->sides[side];
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_run_free);
  for (guint i = 0; i < listed->len; i++) {
    const TmListedRun *source = listed->pdata[i];
    if (!tm_progress_update(progress, (side + (double)i / listed->len) / TM_N_SIDES, error))
      return NULL;
    TmRun *run =
        tm_run_new_chosen(source->session, source->name, &question->scope, question->filters,
                          choice, &(TmProgress){progress->cancellable}, error);
    if (!run)
      return NULL;
    g_ptr_array_add(runs, run);
  }
  return g_steal_pointer(&runs);
}

gpointer tm_compare_answer_new(const TmQuestion *question, TmProgress *progress, GError **error)
{
  g_autoptr(TmCompareAnswer) answer = g_new0(TmCompareAnswer, 1);
  settle_choices(&answer->choices, question->details);
  const TmRunChoice *choice = &answer->choices.chosen;
  g_autoptr(GPtrArray) base = measure_side(question, TM_SIDE_BASE, choice, progress, error);
  g_autoptr(GPtrArray) new =
      base ? measure_side(question, TM_SIDE_NEW, choice, progress, error) : NULL;
  if (!new)
    return NULL;
  TmComparison *comparison = answer->comparison = tm_comparison_new(base, new, &question->scope);
  tm_comparison_name_sides(comparison);
  if (tm_comparison_check_stacks(comparison, NULL) &&
      !(answer->diff = tm_stack_diff_new(comparison, &(TmProgress){progress->cancellable}, error)))
    return NULL;
  answer->metrics = tm_sheet_new();
  answer->details = tm_sheet_new();
  tm_comparison_describe_metrics(comparison, answer->metrics);
  tm_comparison_describe_histograms(comparison, answer->details);
  tm_comparison_describe_methods(comparison, answer->details);
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++)
    answer->has_uncollected |= run->left_out > 0;
  return g_steal_pointer(&answer);
}
