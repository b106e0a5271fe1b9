#include "analysis/gc-figures.h"

#include "analysis/gc-wording.h"

#include <glib/gi18n.h>

static const TmGcField TIMES[TM_MAX_RANGE_TIMES] = {TM_GC_PAUSE, TM_GC_WALL,    TM_GC_MARK,
                                                    TM_GC_SWEEP, TM_GC_COMPACT, TM_GC_CPU};

static gboolean is_main(TmGcField field)
{
  return field == TM_GC_WALL || field == TM_GC_MARK || field == TM_GC_SWEEP;
}

static gboolean asks_the_same(const TmGcFigures *a, const TmScope *scope, gboolean every_time)
{
  return a->scope.from == scope->from && a->scope.to == scope->to &&
         a->scope.process == scope->process && a->scope.all_collections == scope->all_collections &&
         a->every_time == every_time;
}

static void add_if_in_scope(GArray *rows, const TmScope *scope, const TmGcTable *gcs, guint32 row)
{
  double start = tm_gc_table_get(gcs, row, TM_GC_START);
  const TmGc *gc = &gcs->rows[row];
  if (start >= scope->from && start <= scope->to && (gc->collected || scope->all_collections) &&
      (scope->process == TM_NONE || scope->process == gc->process))
    g_array_append_val(rows, row);
}

/* The rows in scope, of either snapshot, that the other does not have as they are. */
static GArray *select_differing(const TmGcFigures *figures, const TmSession *session)
{
  const TmGcChanges *changes = &figures->changes;
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < changes->changed->len; i++)
    add_if_in_scope(rows, &figures->scope, &session->gcs,
                    g_array_index(changes->changed, guint32, i));
  for (guint32 row = changes->n_kept; row < session->gcs.length; row++)
    add_if_in_scope(rows, &figures->scope, &session->gcs, row);
  return rows;
}

/* `sign` is 1 to count the rows in, and -1 to count them out. */
static void count_rows(TmGcFigures *figures, const TmSession *session, const GArray *rows, int sign)
{
  for (guint i = 0; i < rows->len; i++) {
    TmAnswer major = session->gcs.rows[g_array_index(rows, guint32, i)].major;
    figures->count += sign;
    figures->majors += sign * (major == TM_YES);
    figures->of_known_kind += sign * (major != TM_UNKNOWN);
  }
}

static GArray *values_of(const TmSession *session, const GArray *rows, TmGcField field)
{
  GArray *values = g_array_sized_new(FALSE, FALSE, sizeof(double), rows->len);
  for (guint i = 0; i < rows->len; i++) {
    double value = tm_gc_table_get(&session->gcs, g_array_index(rows, guint32, i), field);
    if (!isnan(value))
      g_array_append_val(values, value);
  }
  return values;
}

/* Selecting is much quicker than sorting, and most scopes are asked about only once. */
static void compute_afresh(TmGcFigures *figures, gboolean sorted)
{
  const TmSession *session = figures->session;
  g_autoptr(GArray) rows = tm_scope_select(&figures->scope, session);
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(double));
  count_rows(figures, session, rows, 1);
  for (guint i = 0; i < figures->n_times; i++) {
    TmRangeTime *time = &figures->times[i];
    time->distribution = tm_gc_distribution(&session->gcs, rows, time->field);
    if (sorted) {
      g_autoptr(GArray) values = values_of(session, rows, time->field);
      tm_sorted_values_init(&time->sorted, NULL, values, none);
    }
  }
}

static void extend(TmGcFigures *figures, const TmGcFigures *older)
{
  g_autoptr(GArray) come = select_differing(figures, figures->session);
  g_autoptr(GArray) gone = select_differing(figures, older->session);
  figures->count = older->count;
  figures->majors = older->majors;
  figures->of_known_kind = older->of_known_kind;
  count_rows(figures, figures->session, come, 1);
  count_rows(figures, older->session, gone, -1);
  for (guint i = 0; i < figures->n_times; i++) {
    TmRangeTime *time = &figures->times[i];
    g_autoptr(GArray) added = values_of(figures->session, come, time->field);
    g_autoptr(GArray) removed = values_of(older->session, gone, time->field);
    tm_sorted_values_init(&time->sorted, &older->times[i].sorted, added, removed);
    time->distribution = tm_sorted_values_distribution(&time->sorted);
  }
}

TmGcFigures *tm_gc_figures_new(TmSession *session, const TmScope *scope, gboolean every_time,
                               const TmGcFigures *older)
{
  TmGcFigures *figures = g_atomic_rc_box_new(TmGcFigures);
  *figures = (TmGcFigures){tm_session_ref(session), *scope, every_time};
  for (gsize i = 0; i < G_N_ELEMENTS(TIMES); i++)
    if (TIMES[i] == tm_session_cost_field(session) ||
        (session->gcs.columns[TIMES[i]] && (every_time || is_main(TIMES[i]))))
      figures->times[figures->n_times++].field = TIMES[i];

  tm_gc_changes_init(&figures->changes, session, older ? older->session : NULL,
                     older ? &older->changes : NULL);
  gboolean has_grown =
      older && figures->changes.n_kept > 0 && asks_the_same(older, scope, every_time);
  if (has_grown && older->times[0].sorted.bulk)
    extend(figures, older);
  else
    compute_afresh(figures, has_grown);
  return figures;
}

static void clear_figures(gpointer data)
{
  TmGcFigures *figures = data;
  for (guint i = 0; i < figures->n_times; i++)
    tm_sorted_values_clear(&figures->times[i].sorted);
  tm_gc_changes_clear(&figures->changes);
  tm_session_unref(figures->session);
}

TmGcFigures *tm_gc_figures_ref(TmGcFigures *figures)
{
  return g_atomic_rc_box_acquire(figures);
}

void tm_gc_figures_unref(TmGcFigures *figures)
{
  g_atomic_rc_box_release_full(figures, clear_figures);
}

char *tm_gc_figures_describe_count(const TmGcFigures *figures)
{
  g_autofree char *count = tm_gc_count_describe(figures->count);
  g_autofree char *n_majors = tm_format_value(figures->majors, TM_UNIT_COUNT);
  g_autofree char *majors =
      figures->count > 0 && figures->of_known_kind == figures->count
          ? g_strdup_printf(ngettext("%s major", "%s major", figures->majors), n_majors)
          : NULL;
  return g_strjoin(", ", count, majors, NULL);
}

char *tm_gc_figures_describe_range(const TmGcFigures *figures)
{
  if (!tm_scope_has_range(&figures->scope))
    return g_strdup(_("Whole session"));
  g_autofree char *range =
      tm_range_describe(figures->session, figures->scope.from, figures->scope.to);
  return g_strdup_printf(_("Selected: %s"), range);
}
