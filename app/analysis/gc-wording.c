#include "analysis/gc-wording.h"

#include <glib/gi18n.h>
#include <string.h>

const char *tm_field_label(const TmSession *session, TmGcField field)
{
  if (session->phases_are_cpu && (field == TM_GC_MARK || field == TM_GC_SWEEP))
    field = field == TM_GC_MARK ? TM_GC_MARK_CPU : TM_GC_SWEEP_CPU;
  if (field == TM_GC_START && session->clock == TM_CLOCK_CPU)
    return _("Start (CPU)");
  return _(tm_gc_field_info(field)->label);
}

char *tm_process_name(const TmSession *session, guint32 index)
{
  const TmProcess *process =
      index < session->processes->len ? tm_session_process(session, index) : NULL;
  if (!process || process->pid == 0)
    return g_strdup_printf(_("Process %u"), index + 1);
  const char *program = process->program ? process->program : "";
  const char *slash = strrchr(program, '/');
  if (slash && !strchr(program, ' '))
    program = slash + 1;
  return g_strchomp(g_strdup_printf("%" G_GINT64_FORMAT " %s", process->pid, program));
}

char *tm_collection_name(const TmSession *session, guint32 row)
{
  double number = tm_gc_table_get(&session->gcs, row, TM_GC_NUMBER);
  return g_strdup_printf(_("GC %'.0f"), isnan(number) ? row + 1.0 : number);
}

const char *tm_collection_kind(const TmGc *gc)
{
  return gc->major == TM_UNKNOWN ? NULL : gc->major == TM_YES ? _("Major") : _("Minor");
}

char *tm_collection_describe(const TmSession *session, guint32 row)
{
  static const TmGcField FIELDS[] = {TM_GC_START, TM_GC_PAUSE,   TM_GC_WALL, TM_GC_MARK,
                                     TM_GC_SWEEP, TM_GC_COMPACT, TM_GC_CPU};
  g_autofree char *name = tm_collection_name(session, row);
  GString *text = g_string_new(name);
  const char *kind = tm_collection_kind(&session->gcs.rows[row]);
  if (kind)
    g_string_append_printf(text, ", %s", kind);
  for (gsize i = session->clock == TM_CLOCK_ORDER; i < G_N_ELEMENTS(FIELDS); i++) {
    double value = tm_gc_table_get(&session->gcs, row, FIELDS[i]);
    if (isnan(value))
      continue;
    g_autofree char *figure = tm_format_value(value, tm_gc_field_info(FIELDS[i])->unit);
    g_string_append_printf(text, ", %s %s", tm_field_label(session, FIELDS[i]), figure);
  }
  return g_string_free(text, FALSE);
}

char *tm_range_describe(const TmSession *session, double from, double to)
{
  from = isfinite(from) ? from : session->start;
  to = isfinite(to) ? to : session->end;
  if (session->clock == TM_CLOCK_ORDER)
    return g_strdup_printf(_("positions %'.0f to %'.0f"), ceil(from), floor(to));
  int decimals = to > from ? (int)CLAMP(2 - floor(log10(to - from)), 3, 6) : 3;
  return g_strdup_printf(_("%'.*f s to %'.*f s"), decimals, from, decimals, to);
}
