#include "chart/timeline/series.h"

#include <glib/gi18n.h>

const char *const TM_SERIES_IDS[] = {"mark",      "sweep",      "compact", "pause", "wall",  "cpu",
                                     "heap-used", "heap-total", "rss",     "major", "state", NULL};

static const struct {
  TmGcField field; /* TM_GC_N_FIELDS for none */
  TmHue hue;       /* TM_N_HUES for the colour of text */
  const char *label;
  const char *explanation;
} SERIES[TM_N_SERIES] = {
    {TM_GC_MARK, TM_HUE_BLUE, N_("Mark"), N_("Time spent finding live objects")},
    {TM_GC_SWEEP, TM_HUE_ORANGE, N_("Sweep"), N_("Time spent freeing dead objects")},
    {TM_GC_COMPACT, TM_HUE_PURPLE, N_("Compact"), N_("Time spent moving objects together")},
    {TM_GC_PAUSE, TM_HUE_GREY, N_("Pause"),
     N_("How long the program stood still, over all of a collection’s stalls")},
    {TM_GC_WALL, TM_N_HUES, N_("Wall"), N_("Elapsed time in GC work")},
    {TM_GC_CPU, TM_HUE_SKY, N_("CPU"), N_("Processor time charged to the collection")},
    {TM_GC_HEAP_USED_BYTES, TM_HUE_GREEN, N_("Heap Used"), N_("What survived the collection")},
    {TM_GC_HEAP_TOTAL_BYTES, TM_N_HUES, N_("Heap Total"), N_("What the heap has room for")},
    {TM_GC_RSS, TM_HUE_PURPLE, N_("RSS"), N_("Memory that the whole process holds")},
    {TM_GC_N_FIELDS, TM_HUE_RED, N_("Major"), N_("A collection that also marks old objects")},
    {TM_GC_N_FIELDS, TM_HUE_SKY, N_("ON/OFF"),
     N_("When collection was ON, and through which collector")},
};

static gboolean knows_majors(const TmGcTable *gcs)
{
  for (guint32 row = 0; row < gcs->length; row++)
    if (gcs->rows[row].major != TM_UNKNOWN)
      return TRUE;
  return FALSE;
}

static void map_times(TmSeriesMap *map, const TmSession *session)
{
  TmGcField cost = tm_session_cost_field(session);
  map->phases_are_cpu = session->phases_are_cpu;
  if (cost == TM_GC_CPU && !map->values[TM_SERIES_MARK] && !map->values[TM_SERIES_SWEEP]) {
    map->values[TM_SERIES_MARK] = session->gcs.columns[TM_GC_MARK_CPU];
    map->values[TM_SERIES_SWEEP] = session->gcs.columns[TM_GC_SWEEP_CPU];
    map->phases_are_cpu = TRUE;
  }
  map->has_phases = map->values[TM_SERIES_MARK] || map->values[TM_SERIES_SWEEP];
  map->phases_are_cpu &= map->has_phases;

  /* Wall time leaves out later marking, so it is never a bar that phases could lie in. */
  if (cost == TM_GC_PAUSE)
    map->bar = TM_SERIES_PAUSE;
  else if (map->has_phases && (cost == TM_GC_WALL || !map->phases_are_cpu))
    map->bar = TM_N_SERIES;
  else
    map->bar = cost == TM_GC_WALL ? TM_SERIES_WALL : TM_SERIES_CPU;
}

static void map_heap(TmSeriesMap *map, const TmGcTable *gcs)
{
  map->heap_unit = TM_UNIT_BYTES;
  if (map->values[TM_SERIES_HEAP_USED] ||
      (map->values[TM_SERIES_HEAP_TOTAL] && !gcs->columns[TM_GC_HEAP_LIVE_SLOTS]))
    return;
  map->heap_unit = TM_UNIT_COUNT;
  map->values[TM_SERIES_HEAP_USED] = gcs->columns[TM_GC_HEAP_LIVE_SLOTS];
  map->values[TM_SERIES_HEAP_TOTAL] = gcs->columns[TM_GC_HEAP_TOTAL_SLOTS];
}

TmSeriesMap tm_series_map(const TmSession *session)
{
  TmSeriesMap map = {0};
  for (int series = 0; series < TM_N_SERIES; series++)
    if (SERIES[series].field != TM_GC_N_FIELDS)
      map.values[series] = session->gcs.columns[SERIES[series].field];
  map_times(&map, session);
  map_heap(&map, &session->gcs);

  for (int series = 0; series < TM_N_SERIES; series++)
    if (map.values[series])
      map.available |= TM_SERIES_BIT(series);
  if (knows_majors(&session->gcs))
    map.available |= TM_SERIES_BIT(TM_SERIES_MAJOR);
  if (session->recorded && session->settings)
    map.available |= TM_SERIES_BIT(TM_SERIES_STATE);

  map.usual = map.available & ~TM_SERIES_BIT(TM_SERIES_RSS);
  if (tm_session_cost_field(session) != TM_GC_CPU)
    map.usual &= ~TM_SERIES_BIT(TM_SERIES_CPU);
  return map;
}

const char *tm_series_label(const TmSeriesMap *map, TmSeries series)
{
  if (map->phases_are_cpu && series == TM_SERIES_MARK)
    return _("Mark CPU");
  if (map->phases_are_cpu && series == TM_SERIES_SWEEP)
    return _("Sweep CPU");
  return _(SERIES[series].label);
}

const char *tm_series_explanation(const TmSeriesMap *map, TmSeries series)
{
  if (map->phases_are_cpu && series < TM_N_PHASES)
    return _("Processor time in this phase: this Ruby does not give its elapsed time");
  return _(SERIES[series].explanation);
}

TmColor tm_series_color(const TmTheme *theme, TmSeries series)
{
  return SERIES[series].hue == TM_N_HUES ? theme->text : theme->hues[SERIES[series].hue];
}

static void trace_polygon(cairo_t *cr, double x, double y, const double (*corners)[2], int count)
{
  cairo_new_sub_path(cr);
  for (int i = 0; i < count; i++)
    cairo_line_to(cr, x + corners[i][0], y + corners[i][1]);
  cairo_close_path(cr);
}

void tm_paint_marker(TmPainter *painter, TmSeries series, double x, double y)
{
  static const double TRIANGLE[][2] = {{-4.5, -3.5}, {4.5, -3.5}, {0, 4}};
  static const double DIAMOND[][2] = {{0, -3.5}, {3.5, 0}, {0, 3.5}, {-3.5, 0}};
  const TmTheme *theme = painter->theme;
  cairo_t *cr = painter->cr;
  if (series == TM_SERIES_MAJOR) {
    trace_polygon(cr, x, y, TRIANGLE, G_N_ELEMENTS(TRIANGLE));
    tm_paint_fill(painter, tm_series_color(theme, series));
    return;
  }
  if (series == TM_SERIES_WALL)
    trace_polygon(cr, x, y, DIAMOND, G_N_ELEMENTS(DIAMOND));
  else
    cairo_arc(cr, x, y, 3, 0, 2 * G_PI);
  tm_paint_set_color(painter,
                     series == TM_SERIES_WALL ? theme->background : tm_series_color(theme, series));
  cairo_fill_preserve(cr);
  tm_paint_stroke(painter, theme->text, 1.1);
}

void tm_paint_swatch(TmPainter *painter, const TmSeriesMap *map, TmSeries series, double x,
                     double y)
{
  TmColor color = tm_series_color(painter->theme, series);
  double left = round(x) - TM_SWATCH_SIZE / 2;
  y = round(y);
  if (series < TM_N_PHASES || series == TM_SERIES_PAUSE || series == map->bar) {
    tm_path_rounded_rect(painter->cr, (TmRect){left + 1, y - 6, 12, 12}, 2.5);
    tm_paint_fill(painter, color);
  } else if (series == TM_SERIES_HEAP_USED || series == TM_SERIES_RSS) {
    tm_paint_rect(painter, (TmRect){left, y - 4, TM_SWATCH_SIZE, 9},
                  tm_theme_tint(painter->theme, color, 0.25));
    tm_paint_rect(painter, (TmRect){left, y - 4, TM_SWATCH_SIZE, 2}, color);
  } else if (series == TM_SERIES_HEAP_TOTAL) {
    tm_paint_rect(painter, (TmRect){left, y, TM_SWATCH_SIZE, 1}, color);
  } else if (series == TM_SERIES_STATE) {
    tm_paint_rect(painter, (TmRect){left, y - 3, 8, 6}, color);
    tm_paint_rect(painter, (TmRect){left + 8, y - 1, 6, 2}, painter->theme->axis);
  } else {
    tm_paint_marker(painter, series, round(x), y);
  }
}
