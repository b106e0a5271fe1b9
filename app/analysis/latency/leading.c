/* Chooses the labels to lead with. */
#include "analysis/common.h"
#include "analysis/latency/groups.h"

#define MAX_LEADING 3
/* Of the time of the label that took most. */
#define MIN_LEADING_PART 0.1

/* Without warm-up, which says little about a label. */
static double steady_time(const TmRequestGroup *group)
{
  double warm_up = fmax(group->warm_up.latency - group->median.latency, 0) * group->warm_up.count;
  return fmax(group->latency.total - warm_up, 0);
}

static gint compare_steady_time(gconstpointer a, gconstpointer b, gpointer groups)
{
  return tm_compare_falling(steady_time(tm_request_group_at(groups, *(const guint32 *)a)),
                            steady_time(tm_request_group_at(groups, *(const guint32 *)b)));
}

GArray *tm_request_groups_choose_leading(const TmRequestGroups *groups)
{
  g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 i = 0; i < groups->groups->len; i++)
    if (!tm_request_group_at(groups, i)->dropped)
      g_array_append_val(ranked, i);
  g_array_sort_with_data(ranked, compare_steady_time, (gpointer)groups);

  GArray *leading = g_array_new(FALSE, FALSE, sizeof(guint32));
  double most_time = 0, slowest = 0;
  guint32 slowest_other = TM_NONE;
  for (guint i = 0; i < ranked->len; i++) {
    const TmRequestGroup *group = tm_request_group_at(groups, tm_row_at(ranked, i));
    most_time = fmax(most_time, steady_time(group));
    gboolean leads = i < MAX_LEADING && steady_time(group) >= MIN_LEADING_PART * most_time;
    if (leads)
      g_array_append_val(leading, g_array_index(ranked, guint32, i));
    if (group->slowest.latency > slowest && (leads || group->rows->len >= TM_MIN_FOR_TAIL)) {
      slowest = group->slowest.latency;
      slowest_other = leads ? TM_NONE : tm_row_at(ranked, i);
    }
  }
  return slowest_other == TM_NONE ? leading : g_array_append_val(leading, slowest_other);
}
