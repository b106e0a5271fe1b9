#include "analysis/profile/view-notes.h"

#include "analysis/profile/frame-filter.h"
#include "analysis/profile/sampling-error.h"
#include "analysis/profile/suspension.h"
#include "analysis/profile/unlabelled-time.h"

#include <glib/gi18n.h>

static void add_note(TmStackView *view, const char *note)
{
  g_ptr_array_add(view->notes, g_strdup(note));
}

static void describe_lateness(TmStackView *view)
{
  const double worth_telling = 0.1;
  double share = tm_overdue_share(view->session);
  g_autofree char *percent = tm_format_number(100 * share, 0);
  if (share >= worth_telling)
    g_ptr_array_add(view->notes,
                    g_strdup_printf(_("The machine kept the sampler waiting for %s%% of the time, "
                                      "so short work next to a wait or a thread switch may be off "
                                      "by more than the sampling error. Record on a less busy "
                                      "machine, or trace."),
                                    percent));
}

const char *tm_method_focus_name(const TmMethodFocus *focus, const TmSession *session)
{
  for (guint32 i = TM_METHOD_TOP + 1; i < session->methods->len; i++)
    if (tm_method_focus_matches(focus, tm_session_method(session, i)))
      return tm_session_method(session, i)->name;
  return NULL;
}

double tm_stack_view_focus_share(const TmStackView *view, guint focus)
{
  return view->focus_totals[0] > 0 ? view->focus_totals[focus + 1] / view->focus_totals[0] : NAN;
}

char *tm_describe_focus(const TmStackView *view, TmValueFormatter format)
{
  if (view->shape.n_focuses == 0)
    return NULL;
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < view->shape.n_focuses; i++) {
    const char *name = tm_method_focus_name(&view->shape.focuses[i], view->session);
    g_string_append_printf(names, "%s%s", i ? " › " : "", name ? name : "?");
  }
  double share = tm_stack_view_focus_share(view, view->shape.n_focuses - 1);
  if (isnan(share))
    return g_strdup_printf(_("Focused on %s."), names->str);
  g_autofree char *percentage = format(share, TM_UNIT_SHARE);
  return g_strdup_printf(_("Focused on %s, which is %s of the whole."), names->str, percentage);
}

static void describe_folding(TmStackView *view)
{
  add_note(view, tm_session_knows_files(view->session)
                     ? _("Each run of library frames is folded into its first, whose self time "
                         "includes the rest.")
                     : _("Nothing is folded, because this file does not say where its methods "
                         "are defined."));
}

static void describe_hidden(TmStackView *view)
{
  g_autofree char *count = tm_format_value(view->n_hidden, TM_UNIT_COUNT);
  g_ptr_array_add(
      view->notes,
      g_strdup_printf(ngettext("Filters hide %s method; its time counts as its callers’ own.",
                               "Filters hide %s methods; their time counts as their callers’ own.",
                               view->n_hidden),
                      count));
}

static void describe_unlabelled_time(TmStackView *view)
{
  char *note = tm_describe_unlabelled_share(
      tm_unlabelled_share(view->session, view->requests, view->scope.from, view->scope.to), FALSE);
  if (note)
    g_ptr_array_add(view->notes, note);
}

void tm_stack_view_add_notes(TmStackView *view, gboolean has_filters)
{
  const TmSession *session = view->session;
  if (view->requests)
    describe_unlabelled_time(view);
  if (view->shape.fold_libraries)
    describe_folding(view);
  if (session->profile == TM_PROFILE_TRACED)
    add_note(view, _("Call counts are exact, but tracing inflates the times of small methods and "
                     "turns YJIT’s gain off."));
  describe_lateness(view);
  if (tm_allocation_sample_size(view) > 0)
    add_note(view, _("Allocations are estimated from samples."));
  if (session->weight_unit == TM_WEIGHT_SAMPLES)
    add_note(view, _("The file does not say how long a sample is, so the figures count samples, "
                     "not seconds."));
  if (session->weight_unit == TM_WEIGHT_BYTES)
    add_note(view, _("The figures are bytes, not seconds."));
  if (session->profile == TM_PROFILE_PAIRS)
    add_note(view, _("This file has only pairs of caller and callee, so it gives no call tree or "
                     "flame graph."));
  if (session->profile == TM_PROFILE_PAIRS && view->has_calls)
    add_note(view, _("JRuby’s self times are too low under recursion."));
  if (session->profile == TM_PROFILE_PAIRS && has_filters)
    add_note(view, _("Filters do not apply, because they need whole stacks."));
  if (view->requests && view->state_totals[TM_SHOW_ALL_STATES] > 0 &&
      tm_requests_were_suspended(session, view->requests))
    add_note(view, _("The time in which these requests’ fibers were suspended is missing: a "
                     "suspended fiber has no samples."));
  if (view->n_hidden > 0)
    describe_hidden(view);
}
