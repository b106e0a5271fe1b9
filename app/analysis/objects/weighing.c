#include "analysis/objects/weighing.h"

#include "analysis/lives.h"
#include "analysis/objects/passing.h"
#include "core/error.h"

#include <glib/gi18n.h>

/* Of a process's life after its boot. */
#define WARMING_UP 0.25

/* Among those from `first` to `last`. */
static guint nearest(const GArray *censuses, guint first, guint last, double time)
{
  guint after = tm_count_before(censuses->data, sizeof(TmCensus), censuses->len, time);
  after = CLAMP(after, first, last);
  gboolean earlier_is_nearer = after > first && time - tm_census_at(censuses, after - 1)->time <
                                                    tm_census_at(censuses, after)->time - time;
  return earlier_is_nearer ? after - 1 : after;
}

/* A batch that is under way at the start would cancel out a leak, so an emptier census of the
 * first half is better. */
static guint emptiest_from(const GArray *alive, guint first, guint end, double latest)
{
  const TmAlivePoint *points = (const TmAlivePoint *)alive->data;
  guint best = first;
  for (guint i = first + 1; i < end && points[i].time <= latest; i++)
    best = points[i].bytes < points[best].bytes ? i : best;
  return best;
}

/* Prefers one after the boot, however late: what a boot loads would pass for a leak. */
static guint end_of_warming_up(TmWeighing *weighing, const GArray *censuses, const GArray *alive,
                               guint end, const TmLife *life)
{
  guint first = tm_count_until(censuses, life->booted);
  if (first >= end) {
    weighing->has_warming_up = TRUE;
    return end - 1;
  }
  double length = tm_census_at(censuses, end)->time - life->booted;
  guint warm = nearest(censuses, first, end - 1, life->booted + WARMING_UP * length);
  return emptiest_from(alive, warm, end, life->booted + length / 2);
}

static void widen(TmInterval *interval, double start, double end)
{
  *interval = (TmInterval){fmin(interval->start, start), fmax(interval->end, end)};
}

/* `alive` is its series, or NULL where there is a range. */
static void choose_censuses(TmWeighing *weighing, const GArray *censuses, const GArray *alive,
                            const TmLife *life)
{
  TmInterval range = weighing->range;
  if (censuses->len < 2) {
    weighing->n_without_censuses++;
    return;
  }
  guint last = censuses->len - 1;
  guint end = nearest(censuses, 1, last, range.end);
  /* Of a range that lies between two, those two tell. */
  if (end < last && tm_census_at(censuses, end)->time <= range.start)
    end++;
  guint start = alive ? end_of_warming_up(weighing, censuses, alive, end, life)
                      : nearest(censuses, 0, end - 1, range.start);
  TmCensusPair *pair = &weighing->pairs[life->process];
  pair->start = *tm_census_at(censuses, start);
  pair->end = *tm_census_at(censuses, end);
  pair->ending = alive ? tm_life_ending(life) : NAN;
  pair->has_end = weighing->has[TM_OBJECTS_ALIVE] = TRUE;
  widen(&weighing->ends, pair->end.time, pair->end.time);
  pair->has_start = pair->end.time > range.start;
  if (!pair->has_start)
    return;
  weighing->has[TM_OBJECTS_GROWING] = TRUE;
  widen(&weighing->growth, pair->start.time, pair->end.time);
}

static void choose_processes(TmWeighing *weighing, guint32 only)
{
  const TmSession *session = weighing->session;
  g_autoptr(GArray) lives = tm_lives_new(session);
  gboolean is_whole = isinf(weighing->range.start) && isinf(weighing->range.end);
  g_autoptr(GPtrArray) alive =
      is_whole && session->follows_objects ? tm_alive_series_new(session) : NULL;
  for (guint32 i = 0; i < lives->len; i++) {
    const TmLife *life = &g_array_index(lives, TmLife, i);
    weighing->pairs[i].in_scope = (only == TM_NONE || only == i) &&
                                  !(life->span.end < weighing->range.start) &&
                                  !(life->span.start > weighing->range.end);
    if (weighing->pairs[i].in_scope && session->follows_objects)
      choose_censuses(weighing, weighing->censuses->pdata[i], alive ? alive->pdata[i] : NULL, life);
  }
}

static gboolean is_in_range(const TmWeighing *weighing, double time)
{
  return time >= weighing->range.start && time <= weighing->range.end;
}

static void add_up_resizes(TmWeighing *weighing)
{
  const TmSession *session = weighing->session;
  if (session->object_resizes->len > 0)
    weighing->changes = g_new0(TmSizeChanges, session->object_samples->len);
  for (guint i = 0; i < session->object_resizes->len; i++) {
    const TmObjectResize *resize = &g_array_index(session->object_resizes, TmObjectResize, i);
    guint32 node = tm_object_sample_at(session, resize->sample)->node;
    const TmCensusPair *pair = &weighing->pairs[weighing->process_of[node]];
    TmSizeChanges *changes = &weighing->changes[resize->sample];
    changes->until_start += resize->time <= pair->start.time ? resize->change : 0;
    changes->until_end += resize->time <= pair->end.time ? resize->change : 0;
    if (resize->time >= pair->ending && resize->time <= pair->end.time)
      changes->lost_at_ending += fminf(resize->change, 0);
    changes->gained += is_in_range(weighing, resize->time) ? fmaxf(resize->change, 0) : 0;
  }
}

TmWeighing *tm_weighing_new(const TmSession *session, const TmScope *scope)
{
  TmWeighing *weighing = g_new(TmWeighing, 1);
  *weighing = (TmWeighing){session,
                           tm_scope_times(scope),
                           tm_node_processes_new(session),
                           g_new0(TmCensusPair, session->processes->len + 1),
                           .censuses = tm_censuses_new(session),
                           .request_ends = tm_request_ends_new(session),
                           .has[TM_OBJECTS_ALLOCATED] = session->has_objects,
                           .growth = {NAN, NAN},
                           .ends = {NAN, NAN}};
  choose_processes(weighing, scope->process);
  add_up_resizes(weighing);
  return weighing;
}

void tm_weighing_free(TmWeighing *weighing)
{
  g_free(weighing->process_of);
  g_free(weighing->pairs);
  g_free(weighing->changes);
  g_ptr_array_unref(weighing->censuses);
  g_array_unref(weighing->request_ends);
  g_free(weighing);
}

gboolean tm_session_check_objects(const TmSession *session, TmObjectMeasure measure, GError **error)
{
  if (measure == TM_OBJECTS_ALLOCATED ? session->has_objects : session->follows_objects)
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                      session->has_objects
                          ? _("This session does not tell which objects stay alive. To see them, "
                              "record the program with the Heap flag (--heap).")
                          : _("This session does not tell which lines make objects. To see them, "
                              "record the program with the Heap flag (--heap)."));
  return FALSE;
}

gboolean tm_weighing_check(const TmWeighing *weighing, TmObjectMeasure measure, GError **error)
{
  if (!tm_session_check_objects(weighing->session, measure, error))
    return FALSE;
  if (!weighing->has[measure])
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                        _("Only a major GC or a heap snapshot tells which objects are alive, and "
                          "this range has none."));
  return weighing->has[measure];
}

static gboolean is_kept_at(const TmWeighing *weighing, const TmObjectSample *object,
                           const TmCensus *census)
{
  const GArray *censuses = weighing->censuses->pdata[weighing->process_of[object->node]];
  return tm_census_counts(census, object) &&
         !tm_object_is_passing(weighing->request_ends, censuses, object, census->time);
}

gboolean tm_weighing_get_shares(const TmWeighing *weighing, guint row, TmObjectShare *shares)
{
  const TmObjectSample *object = tm_object_sample_at(weighing->session, row);
  const TmCensusPair *pair = &weighing->pairs[weighing->process_of[object->node]];
  if (!pair->in_scope)
    return FALSE;
  TmSizeChanges changes = weighing->changes ? weighing->changes[row] : (TmSizeChanges){0};
  double size = tm_object_first_size(object);
  double made = is_in_range(weighing, object->born);
  double at_end = pair->has_end && tm_census_counts(&pair->end, object);
  double at_start = pair->has_start && is_kept_at(weighing, object, &pair->start);
  double kept = at_end && is_kept_at(weighing, object, &pair->end);
  TmObjectShare alive = {at_end, at_end * (size + changes.until_end)};
  TmObjectShare grown = {kept - at_start,
                         kept * alive.bytes - at_start * (size + changes.until_start)};
  /* Each thread that a server stops gives up a megabyte of stack, which would cancel out a leak. */
  if (grown.bytes < 0)
    grown.bytes = fmin(grown.bytes - kept * changes.lost_at_ending, 0);
  shares[TM_OBJECTS_ALLOCATED] = (TmObjectShare){made, made * size + changes.gained};
  shares[TM_OBJECTS_ALIVE] = alive;
  shares[TM_OBJECTS_GROWING] = pair->has_start ? grown : (TmObjectShare){0};
  return made || at_end || at_start || changes.gained > 0;
}
