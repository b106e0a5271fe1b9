#include "analysis/memory/origins.h"

#include "analysis/objects/passing.h"
#include "analysis/objects/weighing.h"

/* Of a holder's new samples. By their number: one passing object can outweigh a whole leak. */
#define PASSING_PART 0.9

/* The line that made most of some objects, if one made over half, by a running vote. */
typedef struct {
  guint32 location;
  double lead;
} Vote;

typedef struct {
  Vote votes[TM_HELD_DEEPER];
  guint n_new, n_passing;
} Count;

static void cast(Vote *vote, guint32 location, double weight)
{
  vote->lead += location == vote->location ? weight : -weight;
  if (vote->lead < 0)
    *vote = (Vote){location, -vote->lead};
}

static TmOriginLine name_winner(const TmSession *session, const Vote *vote)
{
  if (!(vote->lead > 0))
    return (TmOriginLine){0};
  const TmLocation *location = tm_session_location(session, vote->location);
  return (TmOriginLine){g_strdup(tm_session_method(session, location->method)->file),
                        location->line};
}

static void clear_origin(gpointer data)
{
  TmHolderOrigin *origin = data;
  g_free(origin->itself.file);
  g_free(origin->entries.file);
}

GArray *tm_holder_origins_new(const TmSession *session, guint32 process,
                              const TmHeapRanking *ranking, TmInterval times)
{
  g_autoptr(GArray) samples = tm_heap_ranking_list_samples(ranking);
  g_autoptr(GArray) request_ends = tm_request_ends_new(session);
  g_autoptr(GPtrArray) censuses = tm_censuses_new(session);
  g_autofree Count *counts = g_new0(Count, ranking->holders->len + 1);
  for (guint i = 0; i < samples->len; i++) {
    const TmHolderSample *sample = &g_array_index(samples, TmHolderSample, i);
    const TmObjectSample *object = tm_object_sample_at(session, sample->row);
    Count *count = &counts[sample->holder];
    gboolean is_new = !(object->born <= times.start);
    count->n_new += is_new;
    count->n_passing +=
        is_new && tm_object_is_passing(request_ends, censuses->pdata[process], object, times.end);
    if (sample->place == TM_HELD_ITSELF || (sample->place == TM_HELD_ENTRY && is_new))
      cast(&count->votes[sample->place], tm_node_site(session, object->node), object->weight);
  }

  GArray *origins = g_array_new(FALSE, FALSE, sizeof(TmHolderOrigin));
  g_array_set_clear_func(origins, clear_origin);
  for (const Count *count = counts; count < counts + ranking->holders->len; count++) {
    TmHolderOrigin origin = {name_winner(session, &count->votes[TM_HELD_ITSELF]),
                             name_winner(session, &count->votes[TM_HELD_ENTRY]),
                             ranking->is_comparison && count->n_passing > 0 &&
                                 count->n_passing >= PASSING_PART * count->n_new};
    g_array_append_val(origins, origin);
  }
  return origins;
}
