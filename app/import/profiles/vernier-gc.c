#include "import/profiles/vernier-gc.h"

#include <glib/gi18n.h>
#include <string.h>

/* At equal times, in this order. */
typedef enum {
  END_MARK,
  PAUSE,
  START,
  END_SWEEP,
  N_KINDS,
} Kind;

static const char *const NAMES[N_KINDS] = {"GC end marking", "GC pause", "GC start",
                                           "GC end sweeping"};

typedef struct {
  double start, end;
  Kind kind;
  const char *cause; /* in the document, or NULL */
} Marker;

typedef struct {
  TmSession *session;
  guint32 row; /* the collection under way, or TM_NONE */
  gboolean marked;
  gboolean continues_stall;
  gboolean has_phases;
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
    Marker marker = {(start - origin) / 1e3, (end - origin) / 1e3, kind,
                     tm_value_text(tm_value_get(tm_value_at(data, i), "gc_by"))};
    if (kind != N_KINDS)
      g_array_append_val(markers, marker);
  }
}

static gint compare_markers(gconstpointer a, gconstpointer b)
{
  const Marker *left = a, *right = b;
  if (left->start != right->start)
    return left->start < right->start ? -1 : 1;
  return (int)left->kind - (int)right->kind;
}

/* Some versions copy the GC markers to every thread. Returns a bit per kind found. */
static guint sort_without_copies(GArray *markers)
{
  g_array_sort(markers, compare_markers);
  Marker *all = (Marker *)markers->data;
  guint kept = 0, kinds = 0;
  for (guint i = 0; i < markers->len; i++) {
    kinds |= 1u << all[i].kind;
    if (kept == 0 || compare_markers(&all[kept - 1], &all[i]) != 0)
      all[kept++] = all[i];
  }
  g_array_set_size(markers, kept);
  return kinds;
}

static void start_collection(Builder *builder, const Marker *pause)
{
  TmGcTable *gcs = &builder->session->gcs;
  guint32 row = builder->row = tm_gc_table_append(gcs);
  builder->marked = builder->continues_stall = FALSE;
  gcs->rows[row].first_stall = builder->session->stalls->len;
  gcs->rows[row].unfinished = builder->has_phases;
  gcs->rows[row].gc_by = tm_gc_table_intern_cause(gcs, pause->cause);
  tm_gc_table_set(gcs, row, TM_GC_NUMBER, row + 1);
  tm_gc_table_set(gcs, row, TM_GC_START, pause->start);
}

static void add_to(TmGcTable *gcs, guint32 row, TmGcField field, double amount)
{
  tm_gc_table_set(gcs, row, field, fmax(tm_gc_table_get(gcs, row, field), 0) + amount);
}

/* `marking` is the part of the pause before marking ended. */
static void add_pause(Builder *builder, const Marker *pause, double marking)
{
  TmGcTable *gcs = &builder->session->gcs;
  GArray *stalls = builder->session->stalls;
  guint32 row = builder->row;
  double duration = pause->end - pause->start;
  if (!builder->continues_stall) {
    TmStall stall = {pause->start};
    g_array_append_val(stalls, stall);
    gcs->rows[row].n_stalls++;
  }
  builder->continues_stall = FALSE;

  TmStall *stall = &g_array_index(stalls, TmStall, stalls->len - 1);
  stall->duration += (float)duration;
  add_to(gcs, row, TM_GC_PAUSE, duration);
  add_to(gcs, row, TM_GC_WALL, duration);
  if (builder->has_phases) {
    stall->mark += (float)marking;
    stall->sweep += (float)(duration - marking);
    add_to(gcs, row, TM_GC_MARK, marking);
    add_to(gcs, row, TM_GC_SWEEP, duration - marking);
  }
  tm_gc_table_set(gcs, row, TM_GC_SPAN, pause->end - tm_gc_table_get(gcs, row, TM_GC_START));
  tm_gc_table_set(gcs, row, TM_GC_LONGEST_STALL,
                  fmax(tm_gc_table_get(gcs, row, TM_GC_LONGEST_STALL), stall->duration));
}

/* The first marker of a kind within the pause at `index`, or NULL. */
static const Marker *find_within(const GArray *markers, guint index, Kind kind)
{
  const Marker *pause = &g_array_index(markers, Marker, index);
  for (const Marker *next = pause + 1; ++index < markers->len; next++) {
    if (next->kind == PAUSE || next->start > pause->end)
      break;
    if (next->kind == kind)
      return next;
  }
  return NULL;
}

static void read_marker(Builder *builder, const GArray *markers, guint index, gboolean has_starts)
{
  const Marker *marker = &g_array_index(markers, Marker, index);
  if (marker->kind == PAUSE && (!has_starts || find_within(markers, index, START)))
    start_collection(builder, marker);
  if (builder->row == TM_NONE)
    return;

  if (marker->kind == PAUSE) {
    const Marker *end_mark = find_within(markers, index, END_MARK);
    double marking_until = builder->marked ? marker->start
                           : end_mark      ? end_mark->start
                                           : marker->end;
    add_pause(builder, marker, marking_until - marker->start);
  } else if (marker->kind == END_MARK) {
    /* Newer versions divide the stall in two here, with this marker between the halves. */
    builder->continues_stall = marker[-1].kind == PAUSE || marker[-1].kind == START;
    const Marker *pause = marker[-1].kind == START ? marker - 2 : marker - 1;
    builder->continues_stall &= pause->end <= marker->start;
    builder->marked = TRUE;
  } else if (marker->kind == END_SWEEP) {
    builder->session->gcs.rows[builder->row].unfinished = FALSE;
  }
}

void tm_vernier_add_collections(TmSession *session, GArray *markers)
{
  guint kinds = sort_without_copies(markers);
  gboolean has_starts = (kinds & (1u << START)) != 0;
  Builder builder = {session, TM_NONE, .has_phases = has_starts && (kinds & (1u << END_MARK))};
  for (guint i = 0; i < markers->len; i++)
    read_marker(&builder, markers, i, has_starts);

  if (session->gcs.length && !has_starts)
    tm_session_warn(session, _("The profile does not mark where collections start, so each pause "
                               "counts as one collection."));
  if (session->gcs.length)
    tm_session_warn(session, _("Vernier’s markers give no CPU time or heap size, and do not say "
                               "which collections were major."));
}
