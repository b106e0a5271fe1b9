#include "analysis/profile/unlabelled-time.h"

#include "core/units.h"
#include "format/method-pattern.h"

#include <glib/gi18n.h>

#define WORTH_TELLING 0.02

/* Collection was OFF on the thread from `since` until a label's call began. */
typedef struct {
  double since;
  const TmSlice *call;
} Gap;

/* For each row of the settings: whether it is a Collect on a label. NULL if none is. */
static bool *find_label_collects(const TmSettings *settings)
{
  bool *found = NULL;
  for (guint row = 0; row < settings->collectors->len; row++) {
    const TmCollector *collector = tm_settings_collector(settings, row);
    TmPattern pattern;
    if (collector->status != TM_STATUS_COLLECT ||
        tm_collector_parse(collector->name, &pattern) != TM_PATTERN_OK ||
        pattern.kind != TM_PATTERN_LABEL)
      continue;
    found = found ? found : g_new0(bool, settings->collectors->len);
    found[row] = true;
  }
  return found;
}

gboolean tm_session_awaits_labels(const TmSession *session)
{
  const TmSettings *settings = session->settings;
  g_autofree bool *found =
      settings && !settings->initially_on ? find_label_collects(settings) : NULL;
  return found != NULL;
}

/* In the order of their ends. */
static GArray *find_gaps(const TmSession *session, const bool *is_label_collect)
{
  const GArray *calls = session->slices[TM_SLICE_CALL];
  GArray *gaps = g_array_new(FALSE, FALSE, sizeof(Gap));
  g_autofree double *on_until = g_new0(double, session->threads->len);
  for (guint row = 0; row < calls->len; row++) {
    const TmSlice *call = tm_slice_at(calls, row);
    if (call->collector >= session->settings->collectors->len ||
        tm_settings_collector(session->settings, call->collector)->status != TM_STATUS_COLLECT)
      continue;
    if (is_label_collect[call->collector])
      g_array_append_val(gaps, ((Gap){MIN(on_until[call->thread], call->start), call}));
    on_until[call->thread] = MAX(on_until[call->thread], call->end);
  }
  return gaps;
}

/* The first in the request, among those from `first` on; or NULL. */
static const Gap *find_gap_in(const GArray *gaps, guint first, const TmSlice *request)
{
  for (guint i = first; i < gaps->len; i++) {
    const Gap *gap = &g_array_index(gaps, Gap, i);
    if (gap->call->start > request->end)
      break;
    if (gap->call->thread == request->thread)
      return gap;
  }
  return NULL;
}

static double overlap(double start, double end, double from, double to)
{
  return MAX(MIN(end, to) - MAX(start, from), 0);
}

double tm_unlabelled_share(const TmSession *session, const TmRequestSet *requests, double from,
                           double to)
{
  if (!tm_session_awaits_labels(session))
    return 0;
  g_autofree bool *is_label_collect = find_label_collects(session->settings);
  g_autoptr(GArray) gaps = find_gaps(session, is_label_collect);
  const GArray *all = session->slices[TM_SLICE_REQUEST];
  double total = 0, unlabelled = 0;
  for (guint row = 0, first = 0; row < all->len; row++) {
    const TmRequestSlice *request = tm_request_slice_at(all, row);
    const TmSlice *slice = &request->slice;
    if (!tm_request_set_holds(requests, request->id) ||
        tm_request_set_holds(requests, tm_request_parent(session, request->id)))
      continue;
    while (first < gaps->len && g_array_index(gaps, Gap, first).call->start < slice->start)
      first++;
    const Gap *gap = request->uncollected ? NULL : find_gap_in(gaps, first, slice);
    total += overlap(slice->start, slice->end, from, to);
    if (gap)
      unlabelled += overlap(MAX(slice->start, gap->since), gap->call->start, from, to);
  }
  return total > 0 ? unlabelled / total : 0;
}

char *tm_describe_unlabelled_share(double share, gboolean of_slowest)
{
  if (share < WORTH_TELLING)
    return NULL;
  g_autofree char *percentage = tm_format_value(share, TM_UNIT_SHARE);
  return g_strdup_printf(
      of_slowest ? _("%s of the slowest requests’ time has no stacks, because collection was OFF "
                     "until they had their label. To see it, record with collection normally ON.")
                 : _("%s of these requests’ time has no stacks, because collection was OFF "
                     "until they had their label. To see it, record with collection "
                     "normally ON."),
      percentage);
}
