#include "analysis/profile/node-weights.h"

#include <string.h>

static gboolean has_range(const TmSampleCut *cut)
{
  return isfinite(cut->range.start) || isfinite(cut->range.end);
}

static gboolean covers_time(TmInterval range, double time)
{
  return time >= range.start && time <= range.end;
}

guint32 *tm_session_node_threads(const TmSession *session)
{
  guint32 n_nodes = session->stacks.nodes->len;
  guint32 *threads = g_new(guint32, n_nodes + 1);
  memset(threads, 0xff, n_nodes * sizeof *threads);
  for (guint32 i = 0; i < session->threads->len; i++)
    threads[tm_session_thread(session, i)->root] = i;
  for (guint32 i = 0; i < n_nodes; i++) {
    guint32 parent = tm_stack_table_node(&session->stacks, i)->parent;
    if (parent != TM_NONE)
      threads[i] = threads[parent];
  }
  return threads;
}

/* For each sample, when its thread's next begins; NAN for the last. */
static double *find_sample_ends(const TmSession *session)
{
  g_autofree guint32 *threads = tm_session_node_threads(session);
  g_autofree double *next = g_new(double, session->threads->len + 1);
  for (guint32 i = 0; i < session->threads->len; i++)
    next[i] = NAN;
  double *ends = g_new(double, session->samples->len);
  for (guint i = session->samples->len; i-- > 0;) {
    const TmSample *sample = &g_array_index(session->samples, TmSample, i);
    ends[i] = next[threads[sample->node]];
    next[threads[sample->node]] = sample->start;
  }
  return ends;
}

TmSampleCut tm_sample_cut_new(const TmSession *session, TmInterval range,
                              const TmRequestSet *requests)
{
  TmSampleCut cut = {session, range, requests};
  if (has_range(&cut) && session->weight_unit == TM_WEIGHT_SAMPLES)
    cut.sample_ends = find_sample_ends(session);
  return cut;
}

void tm_sample_cut_clear(TmSampleCut *cut)
{
  g_clear_pointer(&cut->sample_ends, g_free);
}

/* A sample that counts several stands for that many, evenly spaced up to `end`. */
static gboolean cut_count(TmInterval range, TmSample *sample, double end)
{
  double step = (end - sample->start) / sample->weight;
  if (sample->weight <= 1 || !(step > 0))
    return sample->weight > 0 && covers_time(range, sample->start);
  double first = MAX(ceil((range.start - sample->start) / step), 0);
  double after_last = MIN(floor((range.end - sample->start) / step) + 1, sample->weight);
  sample->start += first * step;
  sample->weight = (float)MAX(after_last - first, 0);
  return sample->weight > 0;
}

/* One sample can stand for a long wait, so only its part inside the range counts. */
gboolean tm_sample_cut_take(const TmSampleCut *cut, guint index, TmSample *sample)
{
  *sample = g_array_index(cut->session->samples, TmSample, index);
  if (!tm_request_set_holds(cut->requests, sample->request))
    return FALSE;
  if (cut->session->weight_unit != TM_WEIGHT_SECONDS)
    return cut_count(cut->range, sample, cut->sample_ends ? cut->sample_ends[index] : NAN);
  double end = sample->start + sample->weight;
  if (sample->start < cut->range.start || end > cut->range.end) {
    sample->start = MAX(sample->start, cut->range.start);
    sample->weight = (float)(MIN(end, cut->range.end) - sample->start);
  }
  return sample->weight > 0;
}

static gboolean weigh_samples(const TmSampleCut *cut, TmNodeWeight *weights, TmProgress *progress,
                              GError **error)
{
  guint count = tm_count_until(cut->session->samples, cut->range.end);
  for (guint i = 0; i < count; i++) {
    TmSample sample;
    if (tm_sample_cut_take(cut, i, &sample))
      weights[sample.node].self += sample.weight;
    if (!tm_progress_step(progress, i, count, 0, 0.1, error))
      return FALSE;
  }
  const GArray *allocations = cut->session->allocation_samples;
  for (guint i = 0; i < allocations->len; i++) {
    const TmSample *sample = &g_array_index(allocations, TmSample, i);
    if (covers_time(cut->range, sample->start) &&
        tm_request_set_holds(cut->requests, sample->request))
      weights[sample->node].allocations += sample->weight;
  }
  return TRUE;
}

TmNodeWeight *tm_node_weights_new(const TmSampleCut *cut, TmProgress *progress, GError **error)
{
  const TmStackTable *stacks = &cut->session->stacks;
  g_autofree TmNodeWeight *weights = g_new0(TmNodeWeight, stacks->nodes->len + 1);
  if (has_range(cut) || cut->requests)
    return weigh_samples(cut, weights, progress, error) ? g_steal_pointer(&weights) : NULL;
  for (guint32 i = 0; i < stacks->nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(stacks, i);
    weights[i] = (TmNodeWeight){node->self, node->allocations};
  }
  return g_steal_pointer(&weights);
}
