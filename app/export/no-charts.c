#include "core/error.h"
#include "export/charts.h"

#include <glib/gi18n.h>

gboolean tm_charts_check(GError **error)
{
  g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                      _("This Tidemark was built for servers, and draws no charts. Copy the "
                        "session to a desktop, and open it in Tidemark there."));
  return FALSE;
}

gboolean tm_charts_have_memory(const TmSession *session)
{
  return FALSE;
}

gboolean tm_write_timeline(const TmExportJob *job, GError **error)
{
  return tm_charts_check(error);
}

gboolean tm_write_flame(const TmExportJob *job, GError **error)
{
  return tm_charts_check(error);
}

gboolean tm_write_memory(const TmExportJob *job, GError **error)
{
  return tm_charts_check(error);
}

gboolean tm_write_timeline_svg(FILE *stream, const TmExport *request, GError **error)
{
  return tm_charts_check(error);
}

gboolean tm_write_diff_flame(FILE *stream, TmImageFormat format, const TmStackDiff *diff,
                             GError **error)
{
  return tm_charts_check(error);
}
