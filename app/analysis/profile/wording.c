#include "analysis/profile/wording.h"

#include "analysis/profile/choice-notes.h"
#include "analysis/profile/sampling-error.h"
#include "analysis/profile/suspension.h"

#include <glib/gi18n.h>

TmUnit tm_weight_display_unit(TmWeightUnit unit)
{
  return unit == TM_WEIGHT_SECONDS ? TM_UNIT_DURATION
         : unit == TM_WEIGHT_BYTES ? TM_UNIT_BYTES
                                   : TM_UNIT_COUNT;
}

char *tm_format_weight(const TmSession *session, double weight)
{
  return tm_format_value(weight, tm_weight_display_unit(session->weight_unit));
}

static char *format_with_error(TmValueFormatter format, double figure, double error, TmUnit unit)
{
  g_autofree char *value = format(figure, unit);
  g_autofree char *margin = format(error, unit);
  return error > 0 ? g_strdup_printf("%s ± %s", value, margin) : g_steal_pointer(&value);
}

/* A round figure of some hundred samples. */
static char *format_example(TmValueFormatter format, double size, TmUnit unit)
{
  double figure = pow(10, round(log10(100 * size)));
  return format_with_error(format, figure, tm_sampling_error(figure, size, INFINITY), unit);
}

char *tm_describe_sampling_error(const TmStackView *view, TmValueFormatter format)
{
  double size = tm_sample_size(view), objects = tm_allocation_sample_size(view);
  if (size == 0 || view->threads->len == 0)
    return NULL;
  if (isnan(size))
    return g_strdup(_("The sampling error is unavailable: the file does not say how many samples "
                      "its figures rest on."));
  g_autofree char *time =
      format_example(format, size, tm_weight_display_unit(view->session->weight_unit));
  if (!(objects > 0))
    return g_strdup_printf(_("The sampling error (95%% confidence) grows as the square root of a "
                             "figure: for example, %s."),
                           time);
  g_autofree char *allocations = format_example(format, objects, TM_UNIT_COUNT);
  return g_strdup_printf(_("The sampling error (95%% confidence) grows as the square root of a "
                           "figure: for example, %s, and %s allocations."),
                         time, allocations);
}

char *tm_describe_figures(const TmStackView *view, guint32 thread, guint32 method,
                          const TmFigures *figures)
{
  TmFigures errors = tm_figures_errors(view, thread, method, figures);
  TmUnit unit = tm_weight_display_unit(view->session->weight_unit);
  g_autofree char *total = format_with_error(tm_format_value, figures->total, errors.total, unit);
  g_autofree char *self = format_with_error(tm_format_value, figures->self, errors.self, unit);
  if (!view->has_allocations)
    return g_strdup_printf(_("Total %s, self %s"), total, self);
  g_autofree char *objects = format_with_error(tm_format_value, figures->self_allocations,
                                               errors.self_allocations, TM_UNIT_COUNT);
  return g_strdup_printf(_("Total %s, self %s, self allocations %s"), total, self, objects);
}

char *tm_describe_row_errors(const TmProfile *profile, guint32 row)
{
  const TmProfileRow *found = tm_profile_row(profile, row);
  return tm_sample_size(profile->view) > 0
             ? tm_describe_figures(profile->view, profile->thread, found->method, &found->figures)
             : NULL;
}

static void add_sentence(GString *text, const char *sentence)
{
  g_string_append_printf(text, "%s%s", text->len ? " " : "", sentence);
}

static char *describe_total(const TmProfile *profile)
{
  guint threads = profile->thread == TM_NONE ? profile->view->threads->len : 1;
  g_autofree char *total = tm_format_weight(profile->view->session, profile->total);
  g_autofree char *count = tm_format_value(threads, TM_UNIT_COUNT);
  return g_strdup_printf(
      ngettext("Total: %s in %s thread.", "Total: %s, summed over %s threads.", threads), total,
      count);
}

char *tm_describe_range(const TmSession *session, const TmScope *scope)
{
  g_autofree char *from = tm_format_value(MAX(scope->from, session->start), TM_UNIT_INSTANT);
  g_autofree char *to = tm_format_value(MIN(scope->to, session->end), TM_UNIT_INSTANT);
  return g_strdup_printf(_("Selected range: %s to %s."), from, to);
}

const char *tm_describe_emptiness(const TmStackView *view)
{
  if (view->state_totals[TM_SHOW_ALL_STATES] > 0)
    return _("No time in this part of the session was spent in the chosen state.");
  if (view->focus_totals[0] > 0)
    return _("No stack in this part of the session goes through the focused method.");
  if (view->requests && tm_requests_were_suspended(view->session, view->requests))
    return _("No sample in this part of the session fell within the chosen requests. Their fibers "
             "were suspended, and a suspended fiber has no samples.");
  if (view->requests)
    return _("No sample in this part of the session fell within the chosen requests. They may be "
             "too short, or have run while collection was OFF.");
  return _("No method data was collected in this part of the session.");
}

char *tm_profile_describe(const TmProfile *profile)
{
  const TmStackView *view = profile->view;
  g_autofree char *total = describe_total(profile);
  g_autofree char *range = tm_describe_range(view->session, &view->scope);
  GString *text = g_string_new(tm_scope_has_range(&view->scope) ? range : NULL);
  if (view->threads->len > 0)
    add_sentence(text, total);
  g_autofree char *requests =
      view->scope.requests.id ? NULL : tm_describe_chosen_requests(view, tm_format_value);
  if (requests)
    add_sentence(text, requests);
  if (view->shape.state != TM_SHOW_ALL_STATES)
    add_sentence(text, tm_describe_state_choice(view->shape.state));
  if (tm_session_stack_states(view->session) == TM_STACK_STATES_UNSPLIT)
    add_sentence(text, tm_describe_unsplit_waits());
  if (view->threads->len > 0 && !view->has_calls)
    add_sentence(text, _("Call counts are unavailable in sampled data."));
  for (guint i = 0; i < view->notes->len; i++)
    add_sentence(text, view->notes->pdata[i]);
  if (!profile->tree)
    add_sentence(text, _("Focusing and folding need whole stacks."));
  g_autofree char *error = tm_describe_sampling_error(view, tm_format_value);
  if (error)
    add_sentence(text, error);
  return g_string_free(text, FALSE);
}
