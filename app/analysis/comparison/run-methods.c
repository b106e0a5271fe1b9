#include "analysis/comparison/run-methods.h"

#include "analysis/profile/sampling-error.h"
#include "core/error.h"

#include <glib/gi18n.h>

/* Methods are matched by name, since files and lines move between versions of a program. */
static void keep_methods(TmRun *run, const TmProfile *profile)
{
  double scale = run->method_scale;
  run->methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  run->has_figure[TM_METHOD_FIGURE_SELF] = TRUE;
  run->has_figure[TM_METHOD_FIGURE_CALLS] = profile->view->has_calls;
  run->has_figure[TM_METHOD_FIGURE_ALLOCATIONS] = profile->view->has_allocations;
  run->sample_sizes[TM_METHOD_FIGURE_SELF] = tm_sample_size(profile->view) * scale;
  run->sample_sizes[TM_METHOD_FIGURE_ALLOCATIONS] =
      tm_allocation_sample_size(profile->view) * scale;
  run->sampled_extent = tm_sampled_extent(profile) * scale;
  run->times_gc = profile->view->session->recorded;
  for (guint32 i = 0; i < profile->rows->len; i++) {
    const char *name = tm_profile_method(profile, i)->name;
    double *figures = g_hash_table_lookup(run->methods, name);
    if (!figures) {
      figures = g_new0(double, TM_N_METHOD_FIGURES);
      g_hash_table_insert(run->methods, g_strdup(name), figures);
    }
    const TmFigures *own = &tm_profile_row(profile, i)->figures;
    figures[TM_METHOD_FIGURE_SELF] += own->self * scale;
    figures[TM_METHOD_FIGURE_CALLS] += (double)own->calls * scale;
    figures[TM_METHOD_FIGURE_ALLOCATIONS] += own->self_allocations * scale;
  }
}

gboolean tm_run_measure_methods(TmRun *run, TmSession *session, const TmScope *range,
                                const TmSettings *filters, const TmRunChoice *choice,
                                TmProgress *progress, GError **error)
{
  const TmRunLabel *label = choice->label ? tm_run_find_label(run, choice->label) : NULL;
  if (!tm_session_check_profile(session, NULL))
    return TRUE;
  if (choice->label && !(label && label->count > 0)) {
    run->methods_problem =
        g_strdup_printf(_("“%s” has no requests of %s."), run->name, run->only_label);
    return TRUE;
  }
  TmScope scope = *range;
  if (label)
    scope.requests = (TmRequestChoice){TRUE, label->id};
  run->method_scale = label ? 1 / label->count : 1;

  g_autoptr(GError) problem = NULL;
  g_autoptr(TmStackView) view = tm_stack_view_new_shaped(
      session, &scope, filters, &(TmStackShape){.state = choice->state}, progress, &problem);
  g_autoptr(TmProfile) profile =
      view ? tm_profile_new_from_view(view, NULL, progress, &problem) : NULL;
  if (g_error_matches(problem, TM_ERROR, TM_ERROR_UNAVAILABLE)) {
    run->methods_problem = g_strdup_printf("%s: %s", run->name, problem->message);
  } else if (!profile) {
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
  } else if (tm_scope_has_range(&view->scope) == tm_scope_has_range(range)) {
    keep_methods(run, profile);
    if (choice->keep_stacks && profile->tree)
      run->stacks = tm_run_stacks_new(profile, run->method_scale);
  }
  return TRUE;
}

double tm_run_method_value(const TmRun *run, const char *name, TmMethodFigure figure)
{
  const double *figures = g_hash_table_lookup(run->methods, name);
  return !run->has_figure[figure] ? NAN : figures ? figures[figure] : 0;
}

double tm_run_method_error(const TmRun *run, const char *name, TmMethodFigure figure, double size)
{
  gboolean is_time = figure == TM_METHOD_FIGURE_SELF;
  if (is_time && run->times_gc && g_str_equal(name, "(garbage collection)"))
    return 0;
  return tm_sampling_error(tm_run_method_value(run, name, figure), size,
                           is_time ? run->sampled_extent : INFINITY);
}

double tm_run_assume_sample_size(const TmRun *run, TmMethodFigure figure)
{
  gboolean timed = figure == TM_METHOD_FIGURE_SELF && run->weight_unit == TM_WEIGHT_SECONDS;
  return (timed ? 0.001 : 1) * run->method_scale;
}
