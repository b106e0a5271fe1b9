#include "analysis/profile/gvl-sweep.h"

#include "analysis/profile/gvl-overlap.h"
#include "analysis/profile/stack-view.h"

/* The tables that are walked. Where rows start together, this is their order. */
typedef enum {
  REQUESTS,
  STATES,
  SAMPLES,
  N_TABLES,
} Table;

/* A row that has started and not ended. */
typedef struct {
  double end;
  Table table;
  guint32 row;
} Open;

typedef struct {
  guint32 sample, states; /* the latest open row of each table, or TM_NONE */
  guint32 request;        /* likewise, of the outermost requests */
  guint n_chosen;         /* open requests whose waits count */
} Thread;

typedef struct {
  const TmSession *session;
  const TmGvlWaits *waits;
  const GArray *tables[N_TABLES];
  TmGvlOverlap *overlap;
  Thread *threads;
  guint32 *node_threads;
  guint32 *labels; /* by a request's id, that of the outermost around it */
  guint32 n_ids;
  GArray *open;      /* Open: a heap, earliest end first */
  GHashTable *blame; /* a set of TmGvlBlame */
} Sweep;

static void clear_sweep(Sweep *sweep)
{
  tm_gvl_overlap_free(sweep->overlap);
  g_free(sweep->threads);
  g_free(sweep->node_threads);
  g_free(sweep->labels);
  g_array_unref(sweep->open);
  g_hash_table_unref(sweep->blame);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, clear_sweep)

static void push_open(GArray *heap, Open added)
{
  guint place = heap->len;
  Open *rows = (Open *)g_array_set_size(heap, place + 1)->data;
  for (; place > 0 && rows[(place - 1) / 2].end > added.end; place = (place - 1) / 2)
    rows[place] = rows[(place - 1) / 2];
  rows[place] = added;
}

static Open pop_open(GArray *heap)
{
  Open *rows = (Open *)heap->data;
  guint length = heap->len - 1, place = 0;
  Open first = rows[0], last = rows[length];
  for (guint child = 1; child < length; place = child, child = 2 * child + 1) {
    child += child + 1 < length && rows[child + 1].end < rows[child].end;
    if (rows[child].end >= last.end)
      break;
    rows[place] = rows[child];
  }
  rows[place] = last;
  g_array_set_size(heap, length);
  return first;
}

static guint hash_blame(gconstpointer key)
{
  const TmGvlBlame *blame = key;
  return (blame->node * 31 + blame->label) * 31 + blame->thread;
}

static gboolean is_same_holder(gconstpointer a, gconstpointer b)
{
  const TmGvlBlame *left = a, *right = b;
  return left->thread == right->thread && left->label == right->label && left->node == right->node;
}

static void add_blame(Sweep *sweep, TmGvlBlame blame)
{
  if (blame.seconds < 1e-9)
    return;
  TmGvlBlame *sum = g_hash_table_lookup(sweep->blame, &blame);
  if (sum)
    sum->seconds += blame.seconds;
  else
    g_hash_table_add(sweep->blame, g_memdup2(&blame, sizeof blame));
}

static void find_labels(Sweep *sweep)
{
  const GArray *requests = sweep->tables[REQUESTS];
  for (guint row = 0; row < requests->len; row++)
    sweep->n_ids = MAX(sweep->n_ids, tm_request_slice_at(requests, row)->id + 1);
  sweep->labels = g_new(guint32, sweep->n_ids + 1);
  memset(sweep->labels, 0xff, sweep->n_ids * sizeof *sweep->labels);
  for (guint row = 0; row < requests->len; row++)
    sweep->labels[tm_request_slice_at(requests, row)->id] = tm_slice_at(requests, row)->label;
  for (guint32 id = 1; id < sweep->n_ids; id++) {
    guint32 parent = tm_request_parent(sweep->session, id);
    if (parent < id && sweep->labels[parent] != TM_NONE)
      sweep->labels[id] = sweep->labels[parent];
  }
}

static const TmSample *sample_at(const Sweep *sweep, guint32 row)
{
  return &g_array_index(sweep->tables[SAMPLES], TmSample, row);
}

static const TmNode *node_of(const Sweep *sweep, const TmSample *sample)
{
  return tm_stack_table_node(&sweep->session->stacks, sample->node);
}

static double share_of(const Sweep *sweep, const Thread *thread, TmThreadState state)
{
  if (thread->states == TM_NONE)
    return 0;
  const TmStateSlice *states = tm_state_slice_at(sweep->tables[STATES], thread->states);
  return MIN(states->times.seconds[state] / (states->slice.end - states->slice.start), 1);
}

static double waiting_share(const Sweep *sweep, const Thread *thread)
{
  const TmGvlWaits *waits = sweep->waits;
  TmThreadState state = waits->unsplit ? TM_THREAD_WAITING : TM_THREAD_GVL;
  if (!waits->from_samples)
    return !waits->requests || thread->n_chosen > 0 ? share_of(sweep, thread, state) : 0;
  const TmSample *sample = thread->sample == TM_NONE ? NULL : sample_at(sweep, thread->sample);
  return sample && tm_node_state(sweep->session, node_of(sweep, sample)) == state &&
         tm_request_set_holds(waits->requests, sample->request) &&
         (!waits->shown || waits->shown[sample->node].self > 0);
}

/* Settles what the thread was due as it was, and goes on with it as it is `now`. */
static void change_thread(Sweep *sweep, guint32 index, Table table, Thread now, double time)
{
  const TmSession *session = sweep->session;
  const TmScope *scope = sweep->waits->scope;
  Thread was = sweep->threads[index];
  sweep->threads[index] = now;
  time = CLAMP(time, scope->from, scope->to);
  TmGvlBlame blame = {index, TM_NONE, TM_NONE};
  if (table == SAMPLES) {
    gboolean holds = now.sample != TM_NONE &&
                     tm_node_state_choice(session, node_of(sweep, sample_at(sweep, now.sample))) ==
                         TM_SHOW_RUNNING;
    blame.seconds = tm_gvl_overlap_hold(sweep->overlap, index, TM_SEEN_IN_SAMPLES, time, holds);
    if (was.sample != TM_NONE) {
      const TmSample *sample = sample_at(sweep, was.sample);
      blame.node = sample->node;
      blame.label = sample->request < sweep->n_ids ? sweep->labels[sample->request] : TM_NONE;
    }
  } else {
    double share =
        share_of(sweep, &now, TM_THREAD_RUNNING) + share_of(sweep, &now, TM_THREAD_DESCHEDULED);
    blame.seconds = tm_gvl_overlap_hold(sweep->overlap, index, TM_SEEN_IN_STATES, time, share);
    if (was.request != TM_NONE)
      blame.label = tm_slice_at(sweep->tables[REQUESTS], was.request)->label;
  }
  add_blame(sweep, blame);
  if (tm_scope_covers_thread(scope, session, index))
    tm_gvl_overlap_wait(sweep->overlap, index, time, waiting_share(sweep, &now));
}

/* Rounding can let a thread's rows overlap, and then the later one stands. */
static void pass_edge(Sweep *sweep, Table table, guint32 row, double time, gboolean is_start)
{
  guint32 index = table == SAMPLES ? sweep->node_threads[sample_at(sweep, row)->node]
                                   : tm_slice_at(sweep->tables[table], row)->thread;
  Thread now = sweep->threads[index];
  guint32 *latest = table == SAMPLES ? &now.sample : &now.states;
  if (table == REQUESTS) {
    guint32 id = tm_request_slice_at(sweep->tables[REQUESTS], row)->id;
    if (tm_request_set_holds(sweep->waits->requests, id))
      now.n_chosen += is_start ? 1 : -1;
    latest = tm_request_parent(sweep->session, id) == 0 ? &now.request : NULL;
  }
  if (latest && (is_start || *latest == row))
    *latest = is_start ? row : TM_NONE;
  change_thread(sweep, index, table, now, time);
}

static void end_until(Sweep *sweep, double time)
{
  while (sweep->open->len > 0 && g_array_index(sweep->open, Open, 0).end <= time) {
    Open ended = pop_open(sweep->open);
    pass_edge(sweep, ended.table, ended.row, ended.end, FALSE);
  }
}

static TmInterval times_of(const Sweep *sweep, Table table, guint32 row)
{
  if (table == SAMPLES) {
    const TmSample *sample = sample_at(sweep, row);
    return (TmInterval){sample->start, sample->start + sample->weight};
  }
  const TmSlice *slice = tm_slice_at(sweep->tables[table], row);
  return (TmInterval){slice->start, slice->end};
}

static gboolean walk_tables(Sweep *sweep, TmProgress *progress, GError **error)
{
  const TmScope *scope = sweep->waits->scope;
  guint next[N_TABLES] = {0}, ends[N_TABLES];
  for (Table table = 0; table < N_TABLES; table++)
    ends[table] = tm_count_until(sweep->tables[table], scope->to);
  if (sweep->session->weight_unit != TM_WEIGHT_SECONDS ||
      tm_session_stack_states(sweep->session) == TM_STACK_STATES_NONE)
    ends[SAMPLES] = 0;

  gsize count = (gsize)ends[REQUESTS] + ends[STATES] + ends[SAMPLES];
  for (gsize done = 0; done < count; done++) {
    Table first = REQUESTS;
    for (Table table = first + 1; table < N_TABLES; table++)
      if (next[table] < ends[table] &&
          (next[first] == ends[first] ||
           times_of(sweep, table, next[table]).start < times_of(sweep, first, next[first]).start))
        first = table;
    guint32 row = next[first]++;
    TmInterval times = times_of(sweep, first, row);
    if (times.end > times.start && times.end > scope->from) {
      end_until(sweep, times.start);
      pass_edge(sweep, first, row, times.start, TRUE);
      push_open(sweep->open, (Open){times.end, first, row});
    }
    if (!tm_progress_step(progress, done, count, 0, 1, error))
      return FALSE;
  }
  end_until(sweep, INFINITY);
  return TRUE;
}

GArray *tm_gvl_sweep(const TmSession *session, const TmGvlWaits *waits, double *waited,
                     TmProgress *progress, GError **error)
{
  g_auto(Sweep) sweep = {
      .session = session,
      .waits = waits,
      .tables = {session->slices[TM_SLICE_REQUEST], session->slices[TM_SLICE_STATES],
                 session->samples},
      .overlap = tm_gvl_overlap_new(session),
      .threads = g_new(Thread, session->threads->len + 1),
      .node_threads = tm_session_node_threads(session),
      .open = g_array_new(FALSE, FALSE, sizeof(Open)),
      .blame = g_hash_table_new_full(hash_blame, is_same_holder, g_free, NULL),
  };
  for (guint32 i = 0; i < session->threads->len; i++)
    sweep.threads[i] = (Thread){TM_NONE, TM_NONE, TM_NONE};
  find_labels(&sweep);
  if (!walk_tables(&sweep, progress, error))
    return NULL;

  *waited = tm_gvl_overlap_waited(sweep.overlap);
  GArray *all = g_array_new(FALSE, FALSE, sizeof(TmGvlBlame));
  GHashTableIter each;
  gpointer blame = NULL;
  g_hash_table_iter_init(&each, sweep.blame);
  while (g_hash_table_iter_next(&each, &blame, NULL))
    g_array_append_vals(all, blame, 1);
  return all;
}
