#include "import/profiles/vernier-gc.h"

#include <glib/gi18n.h>

/* Seconds. Ruby often enters GC only to find nothing to do, which takes less than this. */
#define EMPTY_PAUSE 2.5e-6

typedef enum {
  START,
  END_MARK,
  END_SWEEP,
  PAUSE,
  N_KINDS,
} Kind;

static const char *const NAMES[N_KINDS] = {"GC start", "GC end marking", "GC end sweeping",
                                           "GC pause"};

typedef struct {
  double start, end;
  Kind kind;
  const TmValue *table; /* tells the threads apart */
  const TmValue *data;
} Marker;

typedef struct {
  TmSession *session;
  gboolean has_phases;
  guint32 row;                /* the GC under way, or TM_NONE */
  double mark_end, sweep_end; /* its; INFINITY until seen */
  gboolean follows_end_mark;
} Builder;

GArray *tm_vernier_markers_new(void)
{
  return g_array_new(FALSE, FALSE, sizeof(Marker));
}

static Kind find_kind(const char *name)
{
  Kind kind = 0;
  while (kind < N_KINDS && g_strcmp0(name, NAMES[kind]) != 0)
    kind++;
  return kind;
}

void tm_vernier_markers_add(GArray *markers, const TmValue *table, const TmValue *strings,
                            double origin)
{
  const TmValue *names = tm_value_get(table, "name"), *data = tm_value_get(table, "data");
  const TmValue *starts = tm_value_get(table, "startTime"), *ends = tm_value_get(table, "endTime");
  for (guint32 i = 0; i < tm_value_count(names); i++) {
    Kind kind = find_kind(tm_value_text(tm_value_at(strings, tm_value_number(&names->items[i]))));
    double start = tm_value_amount(tm_value_at(starts, i));
    double end = fmax(start, tm_value_amount(tm_value_at(ends, i)));
    Marker marker = {(start - origin) / 1e3, (end - origin) / 1e3, kind, table,
                     tm_value_at(data, i)};
    if (kind != N_KINDS)
      g_array_append_val(markers, marker);
  }
}

static gint compare_ends(gconstpointer a, gconstpointer b)
{
  const Marker *left = a, *right = b;
  return (left->end > right->end) - (left->end < right->end);
}

/* Vernier notes a pause as it ends, after the events within it. On a coarse clock many markers
 * share a time, and the stable sort leaves those in the order in which they happened. Some versions
 * copy the markers to every thread: one thread at a time can be in GC, so the first speaks. */
static void sort_without_copies(GArray *markers)
{
  g_array_sort(markers, compare_ends);
  Marker *all = (Marker *)markers->data;
  guint kept = 0;
  for (guint i = 0; i < markers->len; i++)
    if (kept == 0 || all[kept - 1].end != all[i].end || all[kept - 1].table == all[i].table)
      all[kept++] = all[i];
  g_array_set_size(markers, kept);
}

static void start_gc(Builder *builder, double time)
{
  TmGcTable *gcs = &builder->session->gcs;
  guint32 row = builder->row = tm_gc_table_append(gcs);
  builder->mark_end = builder->sweep_end = INFINITY;
  builder->follows_end_mark = FALSE;
  gcs->rows[row].first_stall = builder->session->stalls->len;
  gcs->rows[row].unfinished = builder->has_phases;
  tm_gc_table_set(gcs, row, TM_GC_NUMBER, row + 1);
  tm_gc_table_set(gcs, row, TM_GC_START, time);
}

static void add_to(TmGcTable *gcs, guint32 row, TmGcField field, double amount)
{
  tm_gc_table_set(gcs, row, field, fmax(tm_gc_table_get(gcs, row, field), 0) + amount);
}

/* The stall that the pause counts in. */
static TmStall *find_stall(Builder *builder, const Marker *pause)
{
  TmGcTable *gcs = &builder->session->gcs;
  GArray *stalls = builder->session->stalls;
  TmGc *gc = &gcs->rows[builder->row];
  /* Newer versions divide a stall in two where marking ends. */
  gboolean is_second_half = builder->follows_end_mark && pause->start >= builder->mark_end;
  builder->follows_end_mark = FALSE;
  if (gc->n_stalls == 0) {
    gc->gc_by = tm_gc_table_intern_cause(gcs, tm_value_text(tm_value_get(pause->data, "gc_by")));
    tm_gc_table_set(gcs, builder->row, TM_GC_START, pause->start);
  }
  if (gc->n_stalls == 0 || (!is_second_half && pause->end - pause->start > EMPTY_PAUSE)) {
    TmStall stall = {pause->start};
    g_array_append_val(stalls, stall);
    gc->n_stalls++;
  }
  return &g_array_index(stalls, TmStall, stalls->len - 1);
}

static void add_pause(Builder *builder, const Marker *pause)
{
  TmGcTable *gcs = &builder->session->gcs;
  TmStall *stall = find_stall(builder, pause);
  guint32 row = builder->row;
  double duration = pause->end - pause->start;
  stall->duration += (float)duration;
  add_to(gcs, row, TM_GC_PAUSE, duration);
  add_to(gcs, row, TM_GC_WALL, duration);
  if (builder->has_phases) {
    double marking = CLAMP(builder->mark_end - pause->start, 0, duration);
    stall->mark += (float)marking;
    stall->sweep += (float)(duration - marking);
    add_to(gcs, row, TM_GC_MARK, marking);
    add_to(gcs, row, TM_GC_SWEEP, duration - marking);
  }
  tm_gc_table_set(gcs, row, TM_GC_SPAN, pause->end - tm_gc_table_get(gcs, row, TM_GC_START));
  tm_gc_table_set(gcs, row, TM_GC_LONGEST_STALL,
                  fmax(tm_gc_table_get(gcs, row, TM_GC_LONGEST_STALL), stall->duration));
}

static void read_marker(Builder *builder, const Marker *marker)
{
  if (marker->kind == END_MARK) {
    builder->mark_end = marker->start;
    builder->follows_end_mark = TRUE;
  } else if (marker->kind == END_SWEEP) {
    builder->sweep_end = marker->start;
    builder->session->gcs.rows[builder->row].unfinished = FALSE;
  } else if (marker->kind == PAUSE) {
    if (marker->start <= builder->sweep_end)
      add_pause(builder, marker);
    if (isfinite(builder->sweep_end))
      builder->row = TM_NONE;
  }
}

void tm_vernier_add_gcs(TmSession *session, GArray *markers)
{
  sort_without_copies(markers);
  const Marker *all = (const Marker *)markers->data;
  Builder builder = {session, .row = TM_NONE};
  /* A version that gives a pause's state marks starts too, if there are any. */
  gboolean marks_starts = FALSE;
  for (guint i = 0; i < markers->len; i++) {
    marks_starts |= all[i].kind == START || tm_value_get(all[i].data, "state");
    builder.has_phases |= all[i].kind == END_MARK;
  }
  builder.has_phases &= marks_starts;
  for (guint i = 0; i < markers->len; i++) {
    if (all[i].kind == (marks_starts ? START : PAUSE))
      start_gc(&builder, all[i].start);
    if (builder.row != TM_NONE)
      read_marker(&builder, &all[i]);
  }

  if (session->gcs.length == 0)
    return;
  if (!marks_starts)
    tm_session_warn(session, _("The profile does not mark where GCs start, so each pause "
                               "counts as one GC."));
  tm_session_warn(session, _("Vernier’s markers give no CPU time or heap size, and do not say "
                             "which GCs were major."));
  tm_session_warn(
      session,
      _("Vernier takes no samples during GC, so the methods’ figures omit the time that GC took."));
}
