#include "export/charts.h"

#include "chart/flame/diff-flame.h"
#include "chart/flame/flame-image.h"
#include "chart/memory/memory-chart.h"
#include "chart/timeline/timeline-image.h"

enum {
  MEMORY_WIDTH = 1200,
  MEMORY_HEIGHT = 480,
  MEMORY_MARGIN = 12,
};

gboolean tm_charts_check(GError **error)
{
  return TRUE;
}

gboolean tm_charts_have_memory(const TmSession *session)
{
  g_autoptr(TmMemoryChart) chart = tm_memory_chart_new(session, TM_NONE, TM_ALL_TIME);
  return chart->points->len > 0;
}

gboolean tm_write_timeline(const TmExportJob *job, GError **error)
{
  return tm_timeline_write_image(job->stream, tm_image_format_for_path(job->format->suffix),
                                 job->request->session, &job->request->scope,
                                 &job->request->timeline, error);
}

gboolean tm_write_flame(const TmExportJob *job, GError **error)
{
  g_autoptr(TmProfile) profile = tm_profile_new_from_view(job->view, NULL, job->progress, error);
  return profile && tm_flame_write_image(job->stream, tm_image_format_for_path(job->format->suffix),
                                         profile, error);
}

static void paint_memory(TmPainter *painter, TmRect area, gpointer chart)
{
  TmRect inside = {area.x + MEMORY_MARGIN, area.y + MEMORY_MARGIN, area.width - 2 * MEMORY_MARGIN,
                   area.height - 2 * MEMORY_MARGIN};
  tm_memory_chart_paint(chart, painter, inside, &TM_MEMORY_CHART_PLAIN);
}

gboolean tm_write_memory(const TmExportJob *job, GError **error)
{
  const TmScope *scope = &job->request->scope;
  g_autoptr(TmMemoryChart) chart =
      tm_memory_chart_new(job->request->session, scope->process, tm_scope_times(scope));
  return tm_image_write(job->stream, tm_image_format_for_path(job->format->suffix), MEMORY_WIDTH,
                        MEMORY_HEIGHT, tm_theme_get(FALSE, FALSE), paint_memory, chart, error);
}

gboolean tm_write_timeline_svg(FILE *stream, const TmExport *request, GError **error)
{
  return tm_timeline_write_image(stream, TM_IMAGE_SVG, request->session, &request->scope, NULL,
                                 error);
}

gboolean tm_write_diff_flame(FILE *stream, TmImageFormat format, const TmStackDiff *diff,
                             GError **error)
{
  return tm_diff_flame_write_image(stream, format, diff, error);
}
