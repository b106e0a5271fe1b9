#include "import/profiles/vernier-states.h"

typedef struct {
  double start, end;
  guint32 thread;
  TmThreadState state;
} Stay;

GArray *tm_vernier_stays_new(void)
{
  return g_array_new(FALSE, FALSE, sizeof(Stay));
}

TmThreadState tm_vernier_category_state(const char *category)
{
  return g_strcmp0(category, "Idle") == 0      ? TM_THREAD_BLOCKED
         : g_strcmp0(category, "Stalled") == 0 ? TM_THREAD_GVL
                                               : TM_THREAD_RUNNING;
}

static TmThreadState marker_state(const char *name)
{
  return g_strcmp0(name, "Thread Running") == 0     ? TM_THREAD_RUNNING
         : g_strcmp0(name, "Thread Stalled") == 0   ? TM_THREAD_GVL
         : g_strcmp0(name, "Thread Suspended") == 0 ? TM_THREAD_BLOCKED
                                                    : TM_THREAD_UNKNOWN;
}

static gint compare_stays(gconstpointer a, gconstpointer b)
{
  const Stay *left = a, *right = b;
  return (left->start > right->start) - (left->start < right->start);
}

void tm_vernier_stays_add(GArray *stays, guint32 thread, const TmValue *table,
                          const TmValue *strings, TmVernierTimes times)
{
  const TmValue *names = tm_value_get(table, "name");
  const TmValue *starts = tm_value_get(table, "startTime"), *ends = tm_value_get(table, "endTime");
  g_autoptr(GArray) own = tm_vernier_stays_new();
  for (guint32 i = 0; i < tm_value_count(names); i++) {
    const char *name = tm_value_text(tm_value_at(strings, tm_value_number(&names->items[i])));
    Stay stay = {(tm_value_amount(tm_value_at(starts, i)) - times.origin) / 1e3,
                 (tm_value_amount(tm_value_at(ends, i)) - times.origin) / 1e3, thread,
                 marker_state(name)};
    if (stay.state != TM_THREAD_UNKNOWN && stay.end >= stay.start)
      g_array_append_val(own, stay);
  }
  g_array_sort(own, compare_stays);

  Stay last = {0};
  for (guint i = 0; i < own->len; i++) {
    Stay stay = g_array_index(own, Stay, i);
    stay.start = MAX(stay.start, last.end);
    stay.end = MAX(stay.end, stay.start);
    g_array_append_val(stays, stay);
    last = stay;
  }
  /* A marker is written as its stay ends, so the last stay has none. Only running follows a stall.
   */
  Stay rest = {last.end, (times.end - times.origin) / 1e3, thread, TM_THREAD_RUNNING};
  if (last.state == TM_THREAD_GVL)
    g_array_append_val(stays, rest);
}

static void add_slice(TmSession *session, guint32 thread, TmThreadState state, double start,
                      double end)
{
  if (end <= start)
    return;
  TmSlice *slice = tm_slices_add(session->slices[TM_SLICE_STATES], &(TmSlice){start, end, thread});
  ((TmStateSlice *)slice)->times.seconds[state] = (float)(end - start);
}

/* The first that ends after `time`. */
static guint find_stall(const GArray *stalls, double time)
{
  guint low = 0;
  for (guint high = stalls->len; low < high;) {
    guint middle = low + (high - low) / 2;
    const TmStall *stall = &g_array_index(stalls, TmStall, middle);
    if (stall->start + stall->duration > time)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

/* A stall counts in every thread that could run, so slices can far outnumber markers. Past this
 * many, stalls are no longer cut out. */
enum {
  MAX_SLICES = 2000000
};

static void add_stay(TmSession *session, Stay stay)
{
  const GArray *stalls = session->stalls;
  gboolean is_cut =
      stay.state != TM_THREAD_BLOCKED && session->slices[TM_SLICE_STATES]->len < MAX_SLICES;
  for (guint i = is_cut ? find_stall(stalls, stay.start) : stalls->len; i < stalls->len; i++) {
    const TmStall *stall = &g_array_index(stalls, TmStall, i);
    if (stall->start >= stay.end)
      break;
    double start = MAX(stall->start, stay.start);
    double end = CLAMP(stall->start + stall->duration, start, stay.end);
    add_slice(session, stay.thread, stay.state, stay.start, start);
    add_slice(session, stay.thread, TM_THREAD_GC, start, end);
    stay.start = end;
  }
  add_slice(session, stay.thread, stay.state, stay.start, stay.end);
}

void tm_vernier_add_states(TmSession *session, const GArray *stays)
{
  for (guint i = 0; i < stays->len; i++)
    add_stay(session, g_array_index(stays, Stay, i));
}
