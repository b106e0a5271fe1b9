/* node_exporter drops a metric whose help differs between two files, so those texts must not change
 * from one release to the next. */
#include "launch/live/tallies.h"

#include "analysis/latency/groups.h"
#include "core/thread-states.h"

#include <math.h>
#include <string.h>

enum {
  MAX_LABELS = 200, /* of requests; each makes TM_N_BUCKETS + 3 series */
  N_GC_KINDS = 2,   /* by TmLiveGc.is_major */
};

typedef enum {
  TIME_PAUSE,
  TIME_MARK,
  TIME_SWEEP,
  N_TIMES,
} GcTime;

static const double GC_BOUNDS[TM_N_BUCKETS] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5};
static const double REQUEST_BOUNDS[TM_N_BUCKETS] = {
    0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120};

struct TmTallies {
  gboolean has_gcs;
  guint64 n_gcs[N_GC_KINDS], n_gcs_left_out;
  TmBuckets gc_times[N_TIMES][N_GC_KINDS];
  GTree *requests[TM_N_REQUEST_KINDS]; /* label → TmBuckets */
  guint n_labels;
  guint64 n_requests_left_out;
  double state_seconds[TM_N_THREAD_STATES];
  double totals[TM_N_LIVE_TOTALS];
};

static void count_gc(gpointer data, gint64 pid, const TmLiveGc *gc)
{
  TmTallies *tallies = data;
  tallies->has_gcs = TRUE;
  if (gc->is_collected)
    tallies->n_gcs[gc->is_major]++;
  else
    tallies->n_gcs_left_out++;
}

static void time_gc(gpointer data, gint64 pid, const TmLiveGc *gc)
{
  TmTallies *tallies = data;
  const double times[N_TIMES] = {gc->pause, gc->mark, gc->sweep};
  for (GcTime time = 0; gc->is_collected && time < N_TIMES; time++)
    tm_buckets_add(&tallies->gc_times[time][gc->is_major], GC_BOUNDS, times[time]);
}

static TmBuckets *buckets_for(TmTallies *tallies, GTree *by_label, const char *label)
{
  TmBuckets *buckets = g_tree_lookup(by_label, label);
  if (buckets)
    return buckets;
  if (!g_str_equal(label, TM_OTHER_LABELS)) {
    if (tallies->n_labels == MAX_LABELS)
      return buckets_for(tallies, by_label, TM_OTHER_LABELS);
    tallies->n_labels++;
  }
  buckets = g_new0(TmBuckets, 1);
  g_tree_insert(by_label, g_strdup(label), buckets);
  return buckets;
}

static void time_request(gpointer data, gint64 pid, const TmLiveRequest *request)
{
  TmTallies *tallies = data;
  if (request->is_collected && !request->is_biased)
    tm_buckets_add(buckets_for(tallies, tallies->requests[request->kind], request->label),
                   REQUEST_BOUNDS, request->duration);
  else
    tallies->n_requests_left_out++;
}

static void pass_time(gpointer data, const double seconds[TM_N_THREAD_STATES])
{
  TmTallies *tallies = data;
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    tallies->state_seconds[state] += seconds[state];
}

static void add_to_total(gpointer data, TmLiveTotal total, double amount)
{
  ((TmTallies *)data)->totals[total] += amount;
}

const TmListener TM_TALLIES_LISTENER = {
    .begin_gc = count_gc,
    .end_gc = time_gc,
    .end_request = time_request,
    .pass_time = pass_time,
    .add_to_total = add_to_total,
};

static gint compare_labels(gconstpointer a, gconstpointer b, gpointer unused)
{
  return strcmp(a, b);
}

TmTallies *tm_tallies_new(void)
{
  TmTallies *tallies = g_new0(TmTallies, 1);
  for (TmRequestKind kind = 0; kind < TM_N_REQUEST_KINDS; kind++)
    tallies->requests[kind] = g_tree_new_full(compare_labels, NULL, g_free, g_free);
  return tallies;
}

void tm_tallies_free(TmTallies *tallies)
{
  for (TmRequestKind kind = 0; kind < TM_N_REQUEST_KINDS; kind++)
    g_tree_unref(tallies->requests[kind]);
  g_free(tallies);
}

void tm_tallies_expect_gcs(TmTallies *tallies)
{
  tallies->has_gcs = TRUE;
}

static void expose_gcs(const TmTallies *tallies, TmExposition *out)
{
  static const char *const KINDS[N_GC_KINDS] = {"kind=\"minor\"", "kind=\"major\""};
  static const struct {
    const char *name, *help;
  } TIMES[N_TIMES] = {
      {"tidemark_gc_pause_seconds", "How long each GC stopped its process, over all its stalls."},
      {"tidemark_gc_mark_seconds", "Wall time that each GC spent marking."},
      {"tidemark_gc_sweep_seconds", "Wall time that each GC spent sweeping."},
  };
  tm_exposition_begin(out, "tidemark_gcs_total", "counter",
                      "GCs that began while collection was ON.");
  for (int kind = 0; kind < N_GC_KINDS; kind++)
    tm_exposition_put(out, KINDS[kind], (double)tallies->n_gcs[kind]);
  tm_exposition_begin(out, "tidemark_gcs_left_out_total", "counter",
                      "GCs that began while collection was OFF.");
  tm_exposition_put(out, NULL, (double)tallies->n_gcs_left_out);
  for (GcTime time = 0; time < N_TIMES; time++) {
    tm_exposition_begin(out, TIMES[time].name, "histogram", TIMES[time].help);
    for (int kind = 0; kind < N_GC_KINDS; kind++)
      tm_exposition_put_buckets(out, KINDS[kind], &tallies->gc_times[time][kind], GC_BOUNDS);
  }
}

static void expose_requests(const TmTallies *tallies, TmExposition *out)
{
  tm_exposition_begin(out, "tidemark_request_duration_seconds", "histogram",
                      "Latency of web requests, jobs and calls of Collect methods.");
  for (TmRequestKind kind = 0; kind < TM_N_REQUEST_KINDS; kind++) {
    for (GTreeNode *node = g_tree_node_first(tallies->requests[kind]); node;
         node = g_tree_node_next(node)) {
      g_autofree char *label = tm_exposition_label("label", g_tree_node_key(node));
      g_autofree char *labels = g_strdup_printf("kind=\"%s\",%s", TM_REQUEST_KIND_IDS[kind], label);
      tm_exposition_put_buckets(out, labels, g_tree_node_value(node), REQUEST_BOUNDS);
    }
  }
  double left_out =
      (double)tallies->n_requests_left_out + tallies->totals[TM_LIVE_DROPPED_REQUESTS];
  tm_exposition_begin(out, "tidemark_requests_left_out_total", "counter",
                      "Requests that ran while collection was OFF, or past a recorder's limit.");
  if (left_out > 0 || tallies->n_labels > 0)
    tm_exposition_put(out, NULL, left_out);
}

/* Until something is counted, it may be that this Ruby or these settings cannot tell. */
static double once_seen(double total)
{
  return total > 0 ? total : NAN;
}

void tm_tallies_expose(const TmTallies *tallies, TmExposition *out)
{
  if (tallies->has_gcs)
    expose_gcs(tallies, out);
  expose_requests(tallies, out);
  tm_exposition_begin(out, "tidemark_thread_state_seconds_total", "counter",
                      "Time of all threads, by state.");
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++) {
    g_autofree char *label = tm_exposition_label("state", TM_THREAD_STATE_IDS[state]);
    tm_exposition_put(out, label, once_seen(tallies->state_seconds[state]));
  }
  tm_exposition_begin(out, "tidemark_allocated_objects_total", "counter", "Ruby objects made.");
  tm_exposition_put(out, NULL, once_seen(tallies->totals[TM_LIVE_ALLOCATIONS]));
  tm_exposition_begin(out, "tidemark_cpu_seconds_total", "counter",
                      "CPU time of the recorded processes.");
  tm_exposition_put(out, NULL, once_seen(tallies->totals[TM_LIVE_CPU]));
}
