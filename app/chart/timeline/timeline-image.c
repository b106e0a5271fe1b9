#include "chart/timeline/timeline-image.h"

#include "analysis/gc-wording.h"
#include "chart/timeline/frame.h"
#include "chart/timeline/wording.h"
#include "core/error.h"

#include <glib/gi18n.h>

#define DEFAULT_WIDTH 1200
#define DEFAULT_HEIGHT 640
#define HEIGHT_PER_LANE 24
#define HEIGHT_PER_THREAD 40
#define HEIGHT_FOR_TIME_LANES 120
#define LANES_PER_TITLE 2
#define MARGIN 12

typedef struct {
  TmTimeline *timeline;
  const TmScope *scope;
  const TmTimelineImage *options;
} Picture;

/* Each of these returns the height that it took. */
static double paint_heading(const Picture *picture, TmPainter *painter, TmRect room)
{
  const TmSession *session = picture->timeline->session;
  g_autofree char *command = session->command ? g_strjoinv(" ", session->command) : NULL;
  const char *title = picture->options->title ? picture->options->title
                      : command               ? command
                                              : session->format;
  g_autoptr(GArray) rows = tm_scope_select(picture->scope, session);
  TmGcField cost = tm_session_cost_field(session);
  TmDistribution costs = tm_gc_distribution(&session->gcs, rows, cost);
  g_autofree char *count = tm_gc_count_describe(rows->len);
  g_autofree char *total = tm_format_value(costs.total, TM_UNIT_DURATION);
  g_autofree char *p99 = tm_format_value(costs.p99, TM_UNIT_DURATION);
  g_autofree char *figures = costs.count == 0
                                 ? g_strdup(count)
                                 /* Translators: "12 GCs · Pause: total 40 ms, p99 9 ms" */
                                 : g_strdup_printf(_("%s · %s: total %s, p99 %s"), count,
                                                   tm_field_label(session, cost), total, p99);

  double y = room.y + painter->line_height / 2;
  double left = room.width - 2 * MARGIN -
                tm_paint_text(painter, room.x + room.width, y, figures,
                              (TmTextStyle){TM_ALIGN_RIGHT, .max_width = room.width * 0.75});
  g_autofree char *valid = g_utf8_make_valid(title ? title : "", -1);
  tm_paint_text(painter, room.x, y, valid, (TmTextStyle){.bold = TRUE, .max_width = left});
  return painter->line_height + 6;
}

static double paint_legend(const TmTimeline *timeline, TmPainter *painter, TmRect room)
{
  double line = painter->line_height + 4;
  double x = 0;
  double y = line / 2;
  for (int i = 0; i < TM_N_SERIES; i++) {
    TmSeries series = TM_SERIES_ORDER[i];
    /* These two have keys of their own. */
    if (!tm_timeline_shows(timeline, series) || series == TM_SERIES_STATE ||
        series == TM_SERIES_THREADS)
      continue;
    const char *label = tm_series_label(&timeline->map, series);
    double width = TM_SWATCH_SIZE + 5 + tm_text_width(painter, label, FALSE);
    if (x > 0 && x + width > room.width) {
      x = 0;
      y += line;
    }
    tm_paint_swatch(painter, &timeline->map, series, room.x + x + TM_SWATCH_SIZE / 2, room.y + y);
    tm_paint_text(painter, room.x + x + TM_SWATCH_SIZE + 5, room.y + y, label, (TmTextStyle){0});
    x += width + 16;
  }
  return y + line / 2;
}

static double paint_notes(const TmTimeline *timeline, TmPainter *painter, TmRect room)
{
  g_auto(GStrv) notes = tm_timeline_notes(timeline);
  g_autofree char *joined = g_strjoinv(" ", notes);
  const char *cut = timeline->session->is_part    ? _("This is part of a longer recording.")
                    : timeline->session->complete ? ""
                                                  : _("The data was cut short.");
  const char *advice =
      tm_timeline_lacks_wall(timeline)
          ? _("To get them, record the program with Tidemark (tidemark-cli record -- COMMAND).")
          : "";
  g_autofree char *text = g_strstrip(g_strjoin(" ", cut, joined, advice, NULL));
  if (!*text)
    return 0;
  double height = tm_paragraph_height(painter, room.width, text);
  return 6 + tm_paint_paragraph(painter, room.x, room.y + room.height - height, room.width, text,
                                painter->theme->dim_text);
}

static void paint_picture(TmPainter *painter, TmRect area, gpointer data)
{
  const Picture *picture = data;
  TmTimeline *timeline = picture->timeline;
  TmRect room = {MARGIN, MARGIN, area.width - 2 * MARGIN - 4, area.height - 2 * MARGIN};
  double bottom = room.y + room.height - paint_notes(timeline, painter, room);
  room.y += paint_heading(picture, painter, room);
  room.y += paint_legend(timeline, painter, room);

  gboolean by_number = picture->options->by_number || timeline->session->clock == TM_CLOCK_ORDER;
  TmInterval times = {picture->scope->from, picture->scope->to};
  TmTimelineView view = {.range = tm_timeline_locate(timeline, by_number, times),
                         .by_number = by_number,
                         .logarithmic = picture->options->logarithmic,
                         .rows_share = MAX(0.25, 1 - DEFAULT_HEIGHT * 0.85 / area.height)};
  g_autoptr(TmTimelineFrame) frame = tm_timeline_frame_new(
      timeline, &view, painter, (TmRect){0, room.y, area.width, bottom - room.y});
  tm_timeline_frame_paint(frame, painter);
}

static guint count_lanes(const TmTimeline *timeline)
{
  guint processes = MIN(timeline->lanes->len, TM_MAX_IMAGE_LANES);
  if (!tm_timeline_lists_hosts(timeline))
    return processes;
  guint hosts = MIN(timeline->session->hosts->len, TM_MAX_IMAGE_HOSTS);
  return hosts + (tm_timeline_lists_processes(timeline) ? processes + LANES_PER_TITLE : 0);
}

gboolean tm_timeline_write_image(FILE *stream, TmImageFormat format, TmSession *session,
                                 const TmScope *scope, const TmTimelineImage *options,
                                 GError **error)
{
  static const TmTimelineImage DEFAULTS = {0};
  if (!session->has_gc_data) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                        _("There is no timeline to draw: this file holds no GC data"));
    return FALSE;
  }
  options = options ? options : &DEFAULTS;
  TmSeriesSet usual = tm_series_map(session, options->layout).usual;
  TmSeriesSet threads = TM_SERIES_BIT(TM_SERIES_THREADS);
  TmSeriesSet shown = options->series ? options->series : (usual ^ options->flipped) & ~threads;
  shown |= options->threads ? threads : 0;
  g_autoptr(TmTimeline) timeline =
      tm_timeline_new(session, scope, options->layout, shown ^ usual, NULL);
  Picture picture = {timeline, scope, options};
  int height = DEFAULT_HEIGHT + HEIGHT_PER_LANE * (int)(count_lanes(timeline) - 1);
  if (timeline->map.in_lanes)
    height += HEIGHT_FOR_TIME_LANES;
  if (timeline->threads)
    height += HEIGHT_PER_THREAD * (int)(MIN(timeline->threads->lanes->len, TM_MAX_IMAGE_LANES) + 1);
  return tm_image_write(stream, format, options->width ? options->width : DEFAULT_WIDTH,
                        options->height ? options->height : height,
                        tm_theme_get(options->dark, options->high_contrast), paint_picture,
                        &picture, error);
}
