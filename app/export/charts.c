#include "chart/flame/flame-image.h"
#include "chart/timeline/timeline-image.h"
#include "export/writers.h"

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
