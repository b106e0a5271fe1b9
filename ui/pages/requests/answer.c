#include "ui/pages/requests/answer.h"

#include "analysis/common.h"
#include "analysis/latency/describe.h"

static guint find_leading(const TmRequestGroups *groups)
{
  g_autoptr(GArray) leading = tm_request_groups_choose_leading(groups);
  return leading->len > 0 ? tm_row_at(leading, 0) : 0;
}

void tm_label_key_set(TmLabelKey *key, const char *name, TmRequestKind kind)
{
  g_autofree char *old = key->name;
  *key = (TmLabelKey){g_strdup(name), kind};
}

const TmRequestGroup *tm_label_key_find(const TmLabelKey *key, const TmRequestGroups *groups)
{
  const TmRequestGroup *group =
      key->name ? tm_request_groups_find(groups, key->kind, key->name) : NULL;
  return group || groups->groups->len == 0 ? group
                                           : tm_request_group_at(groups, find_leading(groups));
}

gboolean tm_requests_answer_covers(const TmRequestsAnswer *answer, const TmSession *session,
                                   const TmScope *scope)
{
  if (!answer || answer->groups->session != session)
    return FALSE;
  const TmScope *own = &answer->groups->scope;
  return own->from == scope->from && own->to == scope->to && own->process == scope->process &&
         own->all_collections == scope->all_collections;
}

static gboolean find_verdict(TmRequestsAnswer *answer, TmProgress *progress, GError **error)
{
  const TmRequestGroup *leading = tm_request_group_at(answer->groups, find_leading(answer->groups));
  g_autoptr(TmContrast) other = NULL;
  if (leading != answer->contrast->group &&
      !(other = tm_contrast_new(answer->groups, leading, progress, error)))
    return FALSE;
  answer->verdict = g_strdup((other ? other : answer->contrast)->title);
  return TRUE;
}

TmRequestsAnswer *tm_requests_answer_new(TmSession *session, const TmScope *scope,
                                         const TmLabelKey *label, const TmRequestsAnswer *earlier,
                                         TmProgress *progress, GError **error)
{
  g_autoptr(TmRequestsAnswer) answer = g_atomic_rc_box_new0(TmRequestsAnswer);
  if (tm_requests_answer_covers(earlier, session, scope)) {
    answer->groups = tm_request_groups_ref(earlier->groups);
    answer->verdict = g_strdup(earlier->verdict);
  } else if (!(answer->groups = tm_request_groups_new(session, scope, progress, error))) {
    return NULL;
  }
  const TmRequestGroup *group = tm_label_key_find(label, answer->groups);
  if (!group)
    return g_steal_pointer(&answer);
  answer->contrast = tm_contrast_new(answer->groups, group, progress, error);
  if (!answer->contrast || (!answer->verdict && !find_verdict(answer, progress, error)))
    return NULL;
  if (group->rows->len > 0)
    answer->plot = tm_latency_plot_new(answer->groups, group);
  return g_steal_pointer(&answer);
}

TmRequestsAnswer *tm_requests_answer_ref(TmRequestsAnswer *answer)
{
  return g_atomic_rc_box_acquire(answer);
}

static void clear_answer(gpointer data)
{
  TmRequestsAnswer *answer = data;
  g_clear_pointer(&answer->plot, tm_latency_plot_unref);
  g_clear_pointer(&answer->contrast, tm_contrast_free);
  g_free(answer->verdict);
  g_clear_pointer(&answer->groups, tm_request_groups_unref);
}

void tm_requests_answer_unref(TmRequestsAnswer *answer)
{
  g_atomic_rc_box_release_full(answer, clear_answer);
}
