#include "analysis/profile/choice-notes.h"

#include "analysis/profile/gvl-holders.h"

#include <glib/gi18n.h>

#define MUCH 0.1
#define NEARLY_ALL 0.9

static char *describe_one_request(const TmSession *session, guint32 id, TmValueFormatter format)
{
  const TmRequestSlice *request = tm_session_find_request(session, id);
  if (!request)
    return g_strdup(_("A request that is not in this session"));
  const TmSlice *slice = &request->slice;
  const char *label = tm_string_table_text(&session->strings, slice->label);
  g_autofree char *start = format(slice->start, TM_UNIT_INSTANT);
  g_autofree char *latency = format(slice->end - slice->start, TM_UNIT_DURATION);
  return slice->unfinished
             ? g_strdup_printf(_("One unfinished request of %s, at %s"), label, start)
             : g_strdup_printf(_("One request of %s, at %s, which took %s"), label, start, latency);
}

char *tm_describe_request_choice(const TmSession *session, const TmRequestChoice *choice,
                                 TmValueFormatter format)
{
  if (choice->id != 0)
    return describe_one_request(session, choice->id, format);
  const char *label =
      choice->has_label ? tm_string_table_text(&session->strings, choice->label) : NULL;
  if (!(choice->slowest > 0))
    return label ? g_strdup_printf(_("Requests of %s"), label) : NULL;
  g_autofree char *share = format(choice->slowest, TM_UNIT_SHARE);
  return label ? g_strdup_printf(_("The slowest %s of requests of %s"), share, label)
               : g_strdup_printf(_("The slowest %s of each label’s requests"), share);
}

char *tm_describe_chosen_requests(const TmStackView *view, TmValueFormatter format)
{
  g_autofree char *choice =
      tm_describe_request_choice(view->session, &view->scope.requests, format);
  if (!choice)
    return NULL;
  if (view->scope.requests.id != 0)
    return g_strconcat(choice, ".", NULL);
  g_autofree char *count = format(view->requests->count, TM_UNIT_COUNT);
  return g_strdup_printf(ngettext("%s: %s request.", "%s: %s requests.", view->requests->count),
                         choice, count);
}

const char *tm_describe_state_choice(TmStateChoice choice)
{
  switch (choice) {
  case TM_SHOW_RUNNING:
    return _("Only time spent running, with each thread’s own GCs.");
  case TM_SHOW_GVL:
    return _("Only time spent waiting for the GVL, or for another thread’s GC.");
  case TM_SHOW_BLOCKED:
    return _("Only time spent blocked: in I/O, asleep, on a lock, or in C code without the GVL.");
  case TM_SHOW_WAITING:
    return _("Only time spent waiting, whether blocked or for the GVL.");
  case TM_SHOW_ALL_STATES:
    break;
  }
  return _("All time, whether running or waiting.");
}

char *tm_describe_state_totals(const TmStackView *view, TmValueFormatter format)
{
  const double *totals = view->state_totals;
  if (view->shape.state != TM_SHOW_ALL_STATES ||
      totals[TM_SHOW_WAITING] <= MUCH * totals[TM_SHOW_ALL_STATES])
    return NULL;
  g_auto(GStrv) shares = g_new0(char *, TM_N_STATE_CHOICES + 1);
  for (int choice = 0; choice < TM_N_STATE_CHOICES; choice++)
    shares[choice] = format(totals[choice] / totals[TM_SHOW_ALL_STATES], TM_UNIT_SHARE);
  if (tm_session_stack_states(view->session) == TM_STACK_STATES_UNSPLIT)
    return g_strdup_printf(_("The time is %s running and %s waiting."), shares[TM_SHOW_RUNNING],
                           shares[TM_SHOW_WAITING]);
  return g_strdup_printf(_("The time is %s running, %s waiting for the GVL and %s blocked."),
                         shares[TM_SHOW_RUNNING], shares[TM_SHOW_GVL], shares[TM_SHOW_BLOCKED]);
}

char *tm_describe_unshown_state(const TmStackView *view, TmValueFormatter format)
{
  const double *totals = view->state_totals;
  double all = totals[TM_SHOW_ALL_STATES];
  gboolean splits = tm_session_stack_states(view->session) == TM_STACK_STATES_SPLIT;
  for (TmStateChoice other = TM_SHOW_RUNNING; other <= TM_SHOW_WAITING; other++) {
    if (tm_state_choice_includes(view->shape.state, other) || totals[other] <= NEARLY_ALL * all ||
        (other == TM_SHOW_WAITING && splits))
      continue;
    g_autofree char *share = format(totals[other] / all, TM_UNIT_SHARE);
    gboolean may_be_idle = other >= TM_SHOW_BLOCKED && !view->requests;
    return g_strdup_printf(may_be_idle
                               ? _("%s of the time is under “%s”, where idle threads count too.")
                               : _("%s of the time is under “%s”."),
                           share, tm_state_choice_title(other));
  }
  return NULL;
}

gboolean tm_describe_view_holders(const TmStackView *view, TmValueFormatter format, char **text,
                                  TmProgress *progress, GError **error)
{
  TmStateChoice state = view->shape.state;
  double least = state == TM_SHOW_GVL ? 0 : MUCH * view->state_totals[state];
  *text = NULL;
  if (!tm_state_choice_includes(state, TM_SHOW_GVL) || view->gvl_wait <= least)
    return TRUE;
  g_autoptr(TmGvlHolders) holders = tm_gvl_holders_of_view(view, progress, error);
  if (holders)
    *text = tm_describe_gvl_holders(view->session, holders, format);
  return holders != NULL;
}
