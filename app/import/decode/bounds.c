#include "import/decode/bounds.h"

#include "core/error.h"
#include "core/units.h"

#include <glib/gi18n.h>

static char *describe(TmBound limit)
{
  g_autofree char *count = NULL;
  switch (limit) {
  case TM_LIMIT_SIZE:
    return g_strdup_printf(_("The input is larger than the size limit of %d GiB."),
                           (int)(TM_MAX_INPUT_BYTES >> 30));
  case TM_LIMIT_DECOMPRESSED_SIZE:
    return g_strdup_printf(_("The input grows past the decompressed size limit of %d GiB."),
                           (int)(TM_MAX_INPUT_BYTES >> 30));
  case TM_LIMIT_JRUBY_SIZE:
    return g_strdup_printf(_("The JRuby profile is larger than the size limit of %d MiB."),
                           TM_MAX_JRUBY_BYTES >> 20);
  case TM_LIMIT_EXPANSION:
    return g_strdup_printf(_("The input grows past the decompressed size limit of %d times its "
                             "compressed size. If you trust it, decompress it first."),
                           TM_MAX_EXPANSION);
  case TM_LIMIT_LINE:
    return g_strdup_printf(_("The text passes the line length limit of %d MiB."),
                           TM_MAX_LINE_BYTES >> 20);
  case TM_LIMIT_NESTING:
    return g_strdup_printf(_("The data passes the nesting limit of %d levels."), TM_MAX_NESTING);
  case TM_LIMIT_GCS:
    count = tm_format_value(TM_MAX_GCS, TM_UNIT_COUNT);
    return g_strdup_printf(_("The data passes the limit of %s GCs."), count);
  case TM_LIMIT_VALUES:
    count = tm_format_value(TM_MAX_VALUES, TM_UNIT_COUNT);
    return g_strdup_printf(_("The data passes the limit of %s values."), count);
  case TM_LIMIT_ANCHORS:
    count = tm_format_value(TM_MAX_ANCHORS, TM_UNIT_COUNT);
    return g_strdup_printf(_("The data passes the limit of %s YAML anchors and aliases."), count);
  case TM_LIMIT_DUMP_SIZE:
    return g_strdup_printf(_("The heap dump is larger than the size limit of %d GiB."),
                           (int)(TM_MAX_DUMP_BYTES >> 30));
  case TM_LIMIT_DUMP_OBJECTS:
    count = tm_format_value(TM_MAX_DUMP_OBJECTS, TM_UNIT_COUNT);
    return g_strdup_printf(_("The heap dump passes the limit of %s objects."), count);
  case TM_LIMIT_DUMP_REFERENCES:
    count = tm_format_value(TM_MAX_DUMP_REFERENCES, TM_UNIT_COUNT);
    return g_strdup_printf(_("The heap dump passes the limit of %s references."), count);
  case TM_LIMIT_DUMPS:
    count = tm_format_value(TM_MAX_DUMPS, TM_UNIT_COUNT);
    return g_strdup_printf(_("The input passes the limit of %s heap dumps."), count);
  case TM_LIMIT_STAT_READINGS:
    count = tm_format_value(TM_MAX_STAT_READINGS, TM_UNIT_COUNT);
    return g_strdup_printf(_("The log passes the limit of %s readings of GC.stat."), count);
  }
  g_return_val_if_reached(NULL);
}

gboolean tm_refuse(TmBound limit, GError **error)
{
  g_autofree char *message = describe(limit);
  g_set_error_literal(error, TM_ERROR, TM_ERROR_LIMIT, message);
  return FALSE;
}

static gboolean is_about_the_data(GError **error)
{
  return error && *error && (*error)->domain == TM_ERROR;
}

gboolean tm_fail_at_line(guint64 line, GError **error)
{
  if (is_about_the_data(error))
    g_prefix_error(error, _("Line %llu: "), (unsigned long long)line);
  return FALSE;
}

gboolean tm_fail_at_offset(guint64 offset, GError **error)
{
  if (is_about_the_data(error))
    g_prefix_error(error, _("Offset %llu: "), (unsigned long long)offset);
  return FALSE;
}
