#include "analysis/gc-changes.h"

#include <string.h>

static gboolean have_same_columns(const TmSession *a, const TmSession *b)
{
  for (int field = 0; field < TM_GC_N_FIELDS; field++)
    if (!a->gcs.columns[field] != !b->gcs.columns[field])
      return FALSE;
  return a->phases_are_cpu == b->phases_are_cpu;
}

/* Compares bits, so that one NAN equals another. */
static gboolean have_same_figures(const TmGcTable *a, const TmGcTable *b, guint32 row)
{
  for (int field = 0; field < TM_GC_N_FIELDS; field++)
    if (a->columns[field] &&
        memcmp(&a->columns[field][row], &b->columns[field][row], sizeof(double)) != 0)
      return FALSE;
  return TRUE;
}

void tm_gc_changes_init(TmGcChanges *changes, const TmSession *session, const TmSession *older,
                        const TmGcChanges *earlier)
{
  const TmGcTable *gcs = &session->gcs;
  *changes = (TmGcChanges){.changed = g_array_new(FALSE, FALSE, sizeof(guint32)),
                           .unfinished = g_array_new(FALSE, FALSE, sizeof(guint32))};
  if (session->reading == 0)
    return;
  if (older && have_same_columns(older, session))
    changes->n_kept = tm_session_common_gcs(older, session);

  for (guint i = 0; older && i < earlier->unfinished->len; i++) {
    guint32 row = g_array_index(earlier->unfinished, guint32, i);
    if (row >= changes->n_kept)
      break;
    if (!have_same_figures(&older->gcs, gcs, row))
      g_array_append_val(changes->changed, row);
    if (gcs->rows[row].unfinished)
      g_array_append_val(changes->unfinished, row);
  }
  for (guint32 row = changes->n_kept; row < gcs->length; row++)
    if (gcs->rows[row].unfinished)
      g_array_append_val(changes->unfinished, row);
}

void tm_gc_changes_clear(TmGcChanges *changes)
{
  g_clear_pointer(&changes->changed, g_array_unref);
  g_clear_pointer(&changes->unfinished, g_array_unref);
}
