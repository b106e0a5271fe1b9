#include "analysis/latency/rivals.h"

#include "analysis/common.h"
#include "analysis/latency/request-ids.h"

#include <glib/gi18n.h>

#define MAX_RIVALS 5
#define MIN_SHARE 0.02
/* Of a rival's time, for a method or a thread to be named. */
#define STANDS_OUT 0.33

/* Outside requests, the label is TM_NONE and the method takes its place as the rival. */
enum {
  KEY_LABEL,
  KEY_METHOD,
  KEY_LOCATION,
  KEY_THREAD,
};

/* A sample that may still overlap later ones. */
typedef struct {
  const TmSample *sample;
  TmTally *tally; /* NULL for a run */
  TmSide side;
} Stretch;

typedef struct {
  GArray *runs, *waits; /* Stretch */
} Open;

struct TmRivalry {
  const TmSession *session;
  const TmOwnLine *lines;
  const GArray *request_rows;
  guint32 *threads; /* by node */
  Open *open;       /* by process */
};

static guint32 *find_threads(const TmSession *session)
{
  const TmStackTable *stacks = &session->stacks;
  guint32 *threads = g_new0(guint32, stacks->nodes->len + 1);
  for (guint32 i = 0; i < session->threads->len; i++)
    threads[tm_session_thread(session, i)->root] = i;
  for (guint32 i = 0; i < stacks->nodes->len; i++)
    if (tm_stack_table_node(stacks, i)->parent != TM_NONE)
      threads[i] = threads[tm_stack_table_node(stacks, i)->parent];
  return threads;
}

TmRivalry *tm_rivalry_new(const TmSession *session, const TmOwnLine *lines,
                          const GArray *request_rows)
{
  TmRivalry *rivalry = g_new(TmRivalry, 1);
  *rivalry = (TmRivalry){session, lines, request_rows, find_threads(session),
                         g_new(Open, session->processes->len + 1)};
  for (guint i = 0; i < session->processes->len; i++)
    rivalry->open[i] = (Open){g_array_new(FALSE, FALSE, sizeof(Stretch)),
                              g_array_new(FALSE, FALSE, sizeof(Stretch))};
  return rivalry;
}

void tm_rivalry_free(TmRivalry *rivalry)
{
  for (guint i = 0; i < rivalry->session->processes->len; i++) {
    g_array_unref(rivalry->open[i].runs);
    g_array_unref(rivalry->open[i].waits);
  }
  g_free(rivalry->open);
  g_free(rivalry->threads);
  g_free(rivalry);
}

static double end_of(const TmSample *sample)
{
  return sample->start + sample->weight;
}

static void charge(const TmRivalry *rivalry, const TmSample *run, const Stretch *wait)
{
  const TmSession *session = rivalry->session;
  guint32 thread = rivalry->threads[run->node];
  guint32 location = rivalry->lines[run->node].location;
  if (thread == rivalry->threads[wait->sample->node] || location == TM_NONE)
    return;
  const TmRequestSlice *request = tm_request_with_id(session, rivalry->request_rows, run->request);
  TmTallyKey key = {{request ? request->slice.label : TM_NONE,
                     tm_session_location(session, location)->method, location, thread}};
  tm_tally_add(wait->tally, key, wait->side,
               MIN(end_of(run), end_of(wait->sample)) - MAX(run->start, wait->sample->start));
}

static void drop_ended(GArray *stretches, double now)
{
  for (guint i = stretches->len; i-- > 0;)
    if (end_of(g_array_index(stretches, Stretch, i).sample) <= now)
      g_array_remove_index_fast(stretches, i);
}

static Open *open_at(TmRivalry *rivalry, const TmSample *sample)
{
  guint32 thread = rivalry->threads[sample->node];
  Open *open = &rivalry->open[tm_session_thread(rivalry->session, thread)->process];
  drop_ended(open->runs, sample->start);
  drop_ended(open->waits, sample->start);
  return open;
}

void tm_rivalry_add_run(TmRivalry *rivalry, const TmSample *sample)
{
  Open *open = open_at(rivalry, sample);
  for (guint i = 0; i < open->waits->len; i++)
    charge(rivalry, sample, &g_array_index(open->waits, Stretch, i));
  g_array_append_vals(open->runs, &(Stretch){sample}, 1);
}

void tm_rivalry_add_wait(TmRivalry *rivalry, const TmSample *sample, TmTally *tally, TmSide side)
{
  Open *open = open_at(rivalry, sample);
  Stretch wait = {sample, tally, side};
  for (guint i = 0; i < open->runs->len; i++)
    charge(rivalry, g_array_index(open->runs, Stretch, i).sample, &wait);
  g_array_append_val(open->waits, wait);
}

static double sum_side(const TmTally *tally, TmSide side)
{
  double seconds = 0;
  for (guint i = 0; i < tally->rows->len; i++)
    seconds += tm_tally_row(tally, i)->seconds[side];
  return seconds;
}

double tm_rivals_share(const TmTally *tally, TmSide side, double waited)
{
  return waited > 0 ? fmin(sum_side(tally, side) / waited, 1) : NAN;
}

static TmRival describe_rival(const TmTally *tally, const TmTallyRow *row, guint depth,
                              double share)
{
  const TmSide side = TM_SIDE_SLOWEST;
  TmRival rival = {TM_NONE, tm_tally_dominant(tally, row, depth, KEY_THREAD, side, 0.5),
                   row->key.at[KEY_LABEL], share};
  TmTallyRow method = *row;
  method.key.at[KEY_METHOD] = tm_tally_dominant(tally, row, depth, KEY_METHOD, side, STANDS_OUT);
  if (method.key.at[KEY_METHOD] != TM_NONE)
    rival.location = tm_tally_dominant(tally, &method, KEY_METHOD + 1, KEY_LOCATION, side, 0);
  return rival;
}

static gint compare_rivals(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const TmRival *)a)->share, ((const TmRival *)b)->share);
}

GArray *tm_rivals_list(const TmTally *tally, double waited)
{
  GArray *rivals = g_array_new(FALSE, FALSE, sizeof(TmRival));
  /* Samples are coarser than turns with the GVL, so two threads can seem to run at once. */
  double whole = fmax(waited, sum_side(tally, TM_SIDE_SLOWEST));
  for (guint depth = KEY_LABEL + 1; depth <= KEY_METHOD + 1; depth++) {
    g_autoptr(TmTally) rolled = tm_tally_roll_up(tally, depth);
    for (guint i = 0; i < rolled->rows->len; i++) {
      const TmTallyRow *row = tm_tally_row(rolled, i);
      double share = tm_ratio(row->seconds[TM_SIDE_SLOWEST], whole);
      if ((row->key.at[KEY_LABEL] == TM_NONE) != (depth == KEY_METHOD + 1) || !(share >= MIN_SHARE))
        continue;
      TmRival rival = describe_rival(tally, row, depth, share);
      g_array_append_val(rivals, rival);
    }
  }
  g_array_sort(rivals, compare_rivals);
  return g_array_set_size(rivals, MIN(rivals->len, MAX_RIVALS));
}

char *tm_name_rival(const TmSession *session, const TmRival *rival)
{
  g_autofree char *line =
      rival->location == TM_NONE ? NULL : tm_name_line(session, rival->location);
  if (rival->label != TM_NONE) {
    const char *label = tm_string_table_text(&session->strings, rival->label);
    return line ? g_strdup_printf(_("%s in requests of %s"), line, label)
                : g_strdup_printf(_("requests of %s"), label);
  }
  if (rival->thread == TM_NONE)
    return g_steal_pointer(&line);
  return g_strdup_printf(_("%s on thread “%s”"), line,
                         tm_session_thread(session, rival->thread)->name);
}
