#include "ui/shell/chart-formats.h"

#include "chart/flame/flame-image.h"
#include "chart/timeline/timeline-image.h"

#include <glib/gi18n.h>

gboolean tm_write_report_chart(FILE *stream, TmSession *session, const TmScope *scope,
                               GError **error)
{
  return tm_timeline_write_image(stream, TM_IMAGE_SVG, session, scope, NULL, error);
}

static gboolean write_timeline(const TmExportJob *job, GError **error)
{
  return tm_timeline_write_image(job->stream, tm_image_format_for_path(job->format->suffix),
                                 job->request->session, &job->request->scope, NULL, error);
}

static gboolean write_flame(const TmExportJob *job, GError **error)
{
  g_autoptr(TmProfile) profile = tm_profile_new_from_view(job->view, NULL, job->progress, error);
  return profile && tm_flame_write_image(job->stream, tm_image_format_for_path(job->format->suffix),
                                         profile, error);
}

const TmExportFormat TM_CHART_FORMATS[] = {
    {"timeline-png", N_("Timeline as PNG"), N_("A picture, for a bug report or a chat"), ".png",
     TM_NEEDS_COLLECTIONS, write_timeline},
    {"timeline-svg", N_("Timeline as SVG"), N_("A drawing that is sharp at any size"), ".svg",
     TM_NEEDS_COLLECTIONS, write_timeline},
    {"timeline-pdf", N_("Timeline as PDF"), N_("One page, for printing"), ".pdf",
     TM_NEEDS_COLLECTIONS, write_timeline},
    {"flame-png", N_("Flame Graph as PNG"), N_("A picture, for a bug report or a chat"),
     ".flame.png", TM_NEEDS_STACKS, write_flame},
    {"flame-svg", N_("Flame Graph as SVG"), N_("A drawing that is sharp at any size"), ".flame.svg",
     TM_NEEDS_STACKS, write_flame},
    {"flame-pdf", N_("Flame Graph as PDF"), N_("One page, for printing"), ".flame.pdf",
     TM_NEEDS_STACKS, write_flame},
    {NULL},
};
