#include "analysis/latency/holders.h"

#include "analysis/common.h"
#include "analysis/profile/suspension.h"

/* Of the slowest requests' time, or of their delay. */
#define MIN_WAIT 0.1
/* Of the wait. */
#define STANDS_OUT 0.25
/* Each search walks the whole session. This many rows, about a second's worth, go to the groups
 * that do not lead. */
#define SPARE_ROWS 4e6

TmGvlHolders *tm_group_find_holders(const TmRequestGroups *groups, const TmRequestGroup *group,
                                    const GArray *rows, TmProgress *progress, GError **error)
{
  g_autoptr(TmRequestSet) set = tm_request_set_of_rows(groups->session, rows);
  TmProgress unshown = {progress ? progress->cancellable : NULL};
  return tm_gvl_holders_of_requests(groups->session, set, group->detail == TM_DETAIL_WAITING,
                                    &unshown, error);
}

static gboolean needs_holders(const TmRequestGroup *group)
{
  TmThreadState state = group->detail == TM_DETAIL_WAITING ? TM_THREAD_WAITING : TM_THREAD_GVL;
  return group->slowest.seconds[state] > MIN_WAIT * tm_request_group_delay(group);
}

static gboolean may_be_suspended(const TmRequestGroup *group)
{
  TmThreadState state = group->detail == TM_DETAIL_WAITING ? TM_THREAD_WAITING : TM_THREAD_BLOCKED;
  return group->slowest.seconds[state] > MIN_WAIT * tm_request_group_delay(group);
}

static void find_fibers(TmContrast *contrast)
{
  contrast->fibers = tm_find_other_fibers(contrast->groups->session, contrast->group->slowest_rows);
  if (!(tm_holders_seen_share(contrast->fibers) >= MIN_WAIT))
    g_clear_pointer(&contrast->fibers, tm_gvl_holders_free);
}

static gboolean is_among(const GArray *indexes, guint index)
{
  for (guint i = 0; i < indexes->len; i++)
    if (tm_row_at(indexes, i) == index)
      return TRUE;
  return FALSE;
}

gboolean tm_contrasts_find_holders(GPtrArray *contrasts, TmProgress *progress, GError **error)
{
  if (contrasts->len == 0)
    return TRUE;
  const TmRequestGroups *groups = ((TmContrast *)contrasts->pdata[0])->groups;
  const TmSession *session = groups->session;
  g_autoptr(GArray) leading = tm_request_groups_choose_leading(groups);
  double spare = SPARE_ROWS;
  gboolean has_fibers = tm_session_switches_fibers(session);
  for (guint i = 0; i < contrasts->len; i++) {
    TmContrast *contrast = contrasts->pdata[i];
    const TmRequestGroup *group = contrast->group;
    gboolean needs_fibers = has_fibers && may_be_suspended(group);
    if (!needs_holders(group) && !needs_fibers)
      continue;
    if (contrasts->len > 1 && !is_among(leading, i)) {
      spare -= (double)session->samples->len + session->slices[TM_SLICE_STATES]->len +
               session->slices[TM_SLICE_REQUEST]->len;
      if (spare < 0)
        continue;
    }
    if (needs_fibers)
      find_fibers(contrast);
    if (!needs_holders(group))
      continue;
    contrast->holders = tm_group_find_holders(groups, group, group->slowest_rows, progress, error);
    if (!contrast->holders)
      return FALSE;
  }
  return TRUE;
}

double tm_holders_seen_share(const TmGvlHolders *holders)
{
  return holders ? 1 - tm_ratio(holders->unaccounted, holders->waited) : NAN;
}

gboolean tm_contrast_blames_fibers(const TmContrast *contrast)
{
  TmThreadState cause = contrast->group->cause;
  return (cause == TM_THREAD_BLOCKED || cause == TM_THREAD_WAITING) &&
         tm_holders_seen_share(contrast->fibers) > 0.5;
}

TmHolderList tm_holders_telling_list(const TmGvlHolders *holders)
{
  TmHolderList best = tm_gvl_holders_best_list(holders);
  if (best != TM_HOLDERS_BY_METHOD ||
      tm_gvl_holder(holders, best, 0)->seconds >= STANDS_OUT * holders->waited)
    return best;
  return tm_gvl_holder(holders, TM_HOLDERS_BY_LABEL, 0)->label != TM_NONE ? TM_HOLDERS_BY_LABEL
                                                                          : TM_HOLDERS_BY_THREAD;
}

const TmGvlHolder *tm_holders_chief(const TmGvlHolders *holders)
{
  return tm_gvl_holder(holders, tm_holders_telling_list(holders), 0);
}

char *tm_name_holder(const TmSession *session, const TmGvlHolder *holder)
{
  TmGvlHolder shown = *holder;
  if (shown.label != TM_NONE)
    shown.thread = TM_NONE;
  return tm_describe_gvl_holder(session, &shown);
}
