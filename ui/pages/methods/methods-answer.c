#include "ui/pages/methods/methods-answer.h"

#include "analysis/profile/choice-notes.h"

#include <glib/gi18n.h>

gpointer tm_methods_answer_new(const TmQuestion *question, TmProgress *progress, GError **error)
{
  g_autoptr(TmStackView) view = tm_stack_view_new_shaped(
      question->session, &question->scope, question->filters, question->details, progress, error);
  g_autoptr(TmMethodsAnswer) answer = g_new0(TmMethodsAnswer, 1);
  TmProgress unwatched = {progress->cancellable};
  if (view && tm_describe_view_holders(view, tm_format_value, &answer->holders, &unwatched, error))
    answer->profile = tm_profile_new_from_view(view, NULL, progress, error);
  return answer->profile ? g_steal_pointer(&answer) : NULL;
}

void tm_methods_answer_free(TmMethodsAnswer *answer)
{
  g_clear_pointer(&answer->profile, tm_profile_unref);
  g_free(answer->holders);
  g_free(answer);
}

const char *tm_methods_empty_title(const TmStackView *view)
{
  if (view->state_totals[TM_SHOW_ALL_STATES] > 0)
    return _("Nothing in This State");
  return view->focus_totals[0] > 0 ? _("Nothing in Focus") : _("Nothing Collected");
}

const char *tm_methods_empty_text(const TmStackView *view)
{
  if (view->state_totals[TM_SHOW_ALL_STATES] > 0 || view->focus_totals[0] > 0 || view->requests)
    return tm_describe_emptiness(view);
  return _("No method ran here while collection was ON. Try another range or thread, or check the "
           "collectors.");
}
