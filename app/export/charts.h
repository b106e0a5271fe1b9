/* All that exports and commands ask of the drawing code. A build for servers has none, and links
 * no-charts.c in place of charts.c. */
#pragma once

#include "analysis/comparison/stack-diff.h"
#include "chart/image-format.h"
#include "export/export.h"

/* Fails in a build for servers, and says where to draw. */
gboolean tm_charts_check(GError **error);

gboolean tm_charts_have_memory(const TmSession *session);

TmWriter tm_write_timeline;
TmWriter tm_write_flame;
TmWriter tm_write_memory;

/* The usual timeline of the request's session and scope. */
gboolean tm_write_timeline_svg(FILE *stream, const TmExport *request, GError **error);

gboolean tm_write_diff_flame(FILE *stream, TmImageFormat format, const TmStackDiff *diff,
                             GError **error);
