/* Compares the runs method by method. */
#include "analysis/common.h"
#include "analysis/comparison/comparison.h"
#include "analysis/comparison/run-methods.h"
#include "analysis/profile/choice-notes.h"

#include <glib/gi18n.h>

static TmSpread spread_of_method(const GPtrArray *runs, const char *name, TmMethodFigure figure)
{
  g_autofree double *values = g_new(double, runs->len);
  for (guint i = 0; i < runs->len; i++)
    values[i] = tm_run_method_value(runs->pdata[i], name, figure);
  return tm_spread_of(values, runs->len);
}

/* That of the side's least certain run. */
static double error_of_method(const GPtrArray *runs, const char *name, TmMethodFigure figure)
{
  double error = 0;
  for (guint i = 0; i < runs->len; i++) {
    const TmRun *run = runs->pdata[i];
    double size = isnan(run->sample_sizes[figure]) ? tm_run_assume_sample_size(run, figure)
                                                   : run->sample_sizes[figure];
    error = fmax(error, tm_run_method_error(run, name, figure, size));
  }
  return error;
}

gboolean tm_comparison_knows_error(const TmComparison *comparison, TmMethodFigure figure)
{
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++)
    if (isnan(run->sample_sizes[figure]))
      return FALSE;
  return TRUE;
}

static TmChange compare_method(const TmComparison *comparison, const char *name,
                               TmMethodFigure figure, guint n_methods)
{
  const GPtrArray *base = comparison->runs[TM_SIDE_BASE], *new = comparison->runs[TM_SIDE_NEW];
  TmChange change =
      tm_change_of(spread_of_method(base, name, figure), spread_of_method(new, name, figure),
                   figure == TM_METHOD_FIGURE_CALLS && comparison->is_sequential);
  tm_change_allow_for_sampling(&change, error_of_method(base, name, figure),
                               error_of_method(new, name, figure), n_methods);
  if (!tm_comparison_knows_error(comparison, figure))
    change.error = NAN;
  return change;
}

static gint compare_method_changes(gconstpointer a, gconstpointer b)
{
  const TmMethodChange *left = a;
  const TmMethodChange *right = b;
  const TmChange *one = &left->figures[TM_METHOD_FIGURE_SELF];
  const TmChange *other = &right->figures[TM_METHOD_FIGURE_SELF];
  int order = tm_compare_falling(fabs(one->new.median - one->base.median),
                                 fabs(other->new.median - other->base.median));
  return order ? order : strcmp(left->name, right->name);
}

static gboolean profiles_are_alike(const TmComparison *comparison)
{
  const TmRun *first = tm_comparison_run(comparison, 0);
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++)
    if (!run->methods || run->profile != first->profile || run->weight_unit != first->weight_unit)
      return FALSE;
  return !comparison->mismatch;
}

void tm_comparison_compare_methods(TmComparison *comparison)
{
  if (!profiles_are_alike(comparison))
    return;
  comparison->methods = g_array_new(FALSE, FALSE, sizeof(TmMethodChange));
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, run->methods);
    for (gpointer name; g_hash_table_iter_next(&iterator, &name, NULL);) {
      TmMethodChange row = {name};
      if (g_hash_table_add(seen, name))
        g_array_append_val(comparison->methods, row);
    }
  }
  for (guint i = 0; i < comparison->methods->len; i++) {
    TmMethodChange *row = &g_array_index(comparison->methods, TmMethodChange, i);
    for (TmMethodFigure figure = 0; figure < TM_N_METHOD_FIGURES; figure++)
      row->figures[figure] =
          compare_method(comparison, row->name, figure, comparison->methods->len);
  }
  g_array_sort(comparison->methods, compare_method_changes);
}

const char *tm_comparison_explain_no_methods(const TmComparison *comparison)
{
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++)
    if (run->methods_problem)
      return run->methods_problem;
  return _("Methods are compared when all runs have the same kind of method profile.");
}

char *tm_comparison_explain_method_figures(const TmComparison *comparison)
{
  GString *text = g_string_new(NULL);
  TmStateChoice state = tm_comparison_run(comparison, 0)->state;
  if (state != TM_SHOW_ALL_STATES)
    tm_say(text, "%s", tm_describe_state_choice(state));
  if (comparison->label)
    tm_say(text, _("Figures are per request of %s."), comparison->label);
  return g_string_free(text, FALSE);
}
