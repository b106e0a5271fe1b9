#include "analysis/gc-wording.h"

#include "core/hosts.h"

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
  g_autofree char *id = tm_process_id(session, index);
  return g_strchomp(g_strjoin(" ", id, program, NULL));
}

char *tm_gc_name(const TmSession *session, guint32 row)
{
  double number = tm_gc_table_get(&session->gcs, row, TM_GC_NUMBER);
  return g_strdup_printf(_("GC %.0f"), isnan(number) ? row + 1.0 : number);
}

const char *tm_gc_kind(const TmGc *gc)
{
  return gc->major == TM_UNKNOWN ? NULL : gc->major == TM_YES ? _("Major") : _("Minor");
}

char *tm_gc_describe(const TmSession *session, guint32 row)
{
  static const TmGcField FIELDS[] = {TM_GC_START, TM_GC_PAUSE,   TM_GC_WALL, TM_GC_MARK,
                                     TM_GC_SWEEP, TM_GC_COMPACT, TM_GC_CPU};
  g_autofree char *name = tm_gc_name(session, row);
  GString *text = g_string_new(name);
  const char *kind = tm_gc_kind(&session->gcs.rows[row]);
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
  gboolean in_order = session->clock == TM_CLOCK_ORDER;
  int decimals = in_order ? 0 : to > from ? (int)CLAMP(2 - floor(log10(to - from)), 3, 6) : 3;
  g_autofree char *start = tm_format_number(in_order ? ceil(from) : from, decimals);
  g_autofree char *end = tm_format_number(in_order ? floor(to) : to, decimals);
  return g_strdup_printf(in_order ? _("positions %s to %s") : _("%s s to %s s"), start, end);
}

char *tm_gc_count_describe(guint32 count)
{
  g_autofree char *shown = tm_format_value(count, TM_UNIT_COUNT);
  return g_strdup_printf(ngettext("%s GC", "%s GCs", count), shown);
}

/* Tidemark's own wall time is the sum of the phases. */
gboolean tm_wall_can_be_short(const TmSession *session)
{
  return !session->recorded && !session->phases_are_cpu;
}

const char *tm_explain_short_wall(const TmSession *session, guint32 row)
{
  const TmGcTable *gcs = &session->gcs;
  return tm_wall_can_be_short(session) &&
                 tm_gc_table_get(gcs, row, TM_GC_WALL) < tm_gc_table_get(gcs, row, TM_GC_MARK)
             ? _("Wall is below mark because Ruby’s wall time leaves out the later steps of "
                 "incremental marking. Mark and pause include them.")
             : NULL;
}
