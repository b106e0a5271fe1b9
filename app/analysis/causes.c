#include "analysis/causes.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

/* Growth in old objects since the last major that explains a lack of free slots. */
#define CROWDING 1.2

const char *tm_explain_cause(const char *cause)
{
  static const char *const CAUSES[][2] = {
      {"newobj", N_("No free slot for a new object")},
      {"malloc", N_("Malloc growth passed its limit")},
      {"method", N_("The program called GC.start")},
      {"capi", N_("A C extension asked for it")},
      {"stress", N_("GC.stress is on")},
      {"nofree", N_("Minor GCs freed too little")},
      {"oldgen", N_("Old objects passed their limit")},
      {"shady", N_("Unprotected old objects passed their limit")},
      {"force", N_("A major GC was asked for")},
      {"oldmalloc", N_("Malloc growth since the last major GC passed its limit")},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(CAUSES); i++)
    if (g_strcmp0(CAUSES[i][0], cause) == 0)
      return _(CAUSES[i][1]);
  return cause;
}

static gboolean is_cause(const TmGcTable *gcs, guint16 cause, const char *word)
{
  return g_strcmp0(tm_gc_table_cause(gcs, cause), word) == 0;
}

static TmReason reason_for(const TmGcTable *gcs, const TmGc *gc)
{
  if (is_cause(gcs, gc->gc_by, "method") || is_cause(gcs, gc->gc_by, "capi"))
    return TM_REASON_EXPLICIT;
  if (is_cause(gcs, gc->major_by, "oldgen") || is_cause(gcs, gc->major_by, "shady"))
    return TM_REASON_OLD_GROWTH;
  if (is_cause(gcs, gc->gc_by, "malloc") || is_cause(gcs, gc->major_by, "oldmalloc"))
    return TM_REASON_MALLOC;
  /* GC.stress shows as a forced major, however empty the heap is. */
  if (is_cause(gcs, gc->gc_by, "newobj") && !is_cause(gcs, gc->major_by, "force"))
    return TM_REASON_FULL_HEAP;
  return TM_REASON_OTHER;
}

GArray *tm_select_by_reason(const TmSession *session, const GArray *rows, TmReason reason)
{
  GArray *selected = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < rows->len; i++)
    if (reason_for(&session->gcs, &session->gcs.rows[tm_row_at(rows, i)]) == reason)
      g_array_append_val(selected, g_array_index(rows, guint32, i));
  return selected;
}

gboolean tm_is_major_by_unprotected(const TmSession *session, guint32 row)
{
  return is_cause(&session->gcs, session->gcs.rows[row].major_by, "shady");
}

typedef struct {
  double after_major, latest; /* 0 until known */
} OldObjects;

GArray *tm_select_old_growth(const TmSession *session, const GArray *rows)
{
  const TmGcTable *gcs = &session->gcs;
  GArray *selected = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autofree OldObjects *processes = g_new0(OldObjects, session->processes->len + 1);
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    const TmGc *gc = &gcs->rows[row];
    OldObjects *old = &processes[gc->process];
    TmReason reason = reason_for(gcs, gc);
    gboolean crowded_out = reason == TM_REASON_FULL_HEAP && gc->major == TM_YES &&
                           old->after_major > 0 && old->latest >= CROWDING * old->after_major;
    if (reason == TM_REASON_OLD_GROWTH || crowded_out)
      g_array_append_val(selected, row);
    old->latest = tm_gc_table_get(gcs, row, TM_GC_OLD_OBJECTS);
    if (gc->major == TM_YES || old->after_major == 0)
      old->after_major = old->latest;
  }
  return selected;
}
