#include "chart/flame/flame-image.h"
#include "chart/memory/memory-chart.h"
#include "chart/timeline/timeline-image.h"
#include "export/writers.h"

enum {
  MEMORY_WIDTH = 1200,
  MEMORY_HEIGHT = 480,
  MEMORY_MARGIN = 12,
};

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
