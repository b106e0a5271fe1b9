#include "core/scope.h"

guint32 tm_gc_table_find(const TmGcTable *gcs, double time)
{
  return tm_count_before(gcs->columns[TM_GC_START], sizeof(double), gcs->length, time);
}

GArray *tm_scope_select(const TmScope *scope, const TmSession *session)
{
  const TmGcTable *gcs = &session->gcs;
  guint32 first = tm_gc_table_find(gcs, scope->from);
  guint32 end = MAX(first, tm_gc_table_find(gcs, nextafter(scope->to, INFINITY)));
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_array_set_size(rows, end - first);

  guint n_rows = 0;
  for (guint32 row = first; row < end; row++) {
    const TmGc *gc = &gcs->rows[row];
    if ((gc->collected || scope->all_collections) &&
        (scope->process == TM_NONE || scope->process == gc->process))
      g_array_index(rows, guint32, n_rows++) = row;
  }
  return g_array_set_size(rows, n_rows);
}

TmDistribution tm_gc_distribution(const TmGcTable *gcs, const GArray *rows, TmGcField field)
{
  guint n_values = gcs->columns[field] ? rows->len : 0;
  g_autofree double *values = g_new(double, n_values);
  for (guint i = 0; i < n_values; i++)
    values[i] = gcs->columns[field][g_array_index(rows, guint32, i)];
  return tm_distribution_of(values, n_values);
}
