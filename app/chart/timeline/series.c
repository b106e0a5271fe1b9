#include "chart/timeline/series.h"

#include "analysis/gc-gaps.h"
#include "chart/timeline/thread-lanes.h"

#include <glib/gi18n.h>

#define HATCH_PERIOD 8

const char *const TM_SERIES_IDS[] = {"mark",  "sweep",      "compact",    "pause", "wall",
                                     "cpu",   "heap-used",  "heap-total", "rss",   "major",
                                     "state", "unrecorded", "threads",    NULL};
const char *const TM_LAYOUT_IDS[] = {"stacked", "lanes", NULL};

const TmSeries TM_SERIES_ORDER[] = {
    TM_SERIES_WALL,  TM_SERIES_MARK,       TM_SERIES_SWEEP,      TM_SERIES_COMPACT, TM_SERIES_PAUSE,
    TM_SERIES_CPU,   TM_SERIES_HEAP_USED,  TM_SERIES_HEAP_TOTAL, TM_SERIES_RSS,     TM_SERIES_MAJOR,
    TM_SERIES_STATE, TM_SERIES_UNRECORDED, TM_SERIES_THREADS};

static const struct {
  TmGcField field;  /* TM_GC_N_FIELDS for none */
  TmColorRole role; /* TM_N_COLORS for the colour of text */
  const char *label;
  const char *explanation;
} SERIES[TM_N_SERIES] = {
    {TM_GC_MARK, TM_COLOR_MARK, N_("Mark"), N_("Time spent finding live objects")},
    {TM_GC_SWEEP, TM_COLOR_SWEEP, N_("Sweep"), N_("Time spent freeing dead objects")},
    {TM_GC_COMPACT, TM_COLOR_COMPACT, N_("Compact"), N_("Time spent moving objects together")},
    {TM_GC_PAUSE, TM_COLOR_PAUSE, N_("Pause"),
     N_("How long the program stood still, over all of a GC’s stalls")},
    {TM_GC_WALL, TM_COLOR_WALL, N_("Wall"), N_("Elapsed time in GC work")},
    {TM_GC_CPU, TM_COLOR_CPU, N_("CPU"), N_("Processor time charged to the GC")},
    {TM_GC_HEAP_USED_BYTES, TM_COLOR_HEAP, N_("Heap Used"), N_("What survived the GC")},
    {TM_GC_HEAP_TOTAL_BYTES, TM_N_COLORS, N_("Heap Total"), N_("What the heap has room for")},
    {TM_GC_RSS, TM_COLOR_RSS, N_("RSS"), N_("Memory that the whole process holds")},
    {TM_GC_N_FIELDS, TM_COLOR_MAJOR, N_("Major"), N_("A GC that also marks old objects")},
    {TM_GC_N_FIELDS, TM_COLOR_COLLECTING, N_("ON/OFF"),
     N_("When collection was ON, and through which collector")},
    {TM_GC_N_FIELDS, TM_COLOR_UNRECORDED, N_("Not Recorded"),
     N_("Where GCs may be absent from the chart: collection was OFF, no process was being "
        "recorded, or the data has a gap")},
    {TM_GC_N_FIELDS, TM_COLOR_RUNNING, N_("Threads"),
     N_("When each thread ran and waited, and the requests that it served")},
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

static gboolean has_compacted(const TmGcTable *gcs)
{
  for (guint32 row = 0; gcs->columns[TM_GC_COMPACT] && row < gcs->length; row++)
    if (gcs->columns[TM_GC_COMPACT][row] > 0)
      return TRUE;
  return FALSE;
}

static gboolean has_gaps(const TmSession *session)
{
  g_autoptr(GArray) gaps = tm_gc_gaps_find(session);
  return gaps->len > 0;
}

/* A lane takes room from the others, so one that would say little starts hidden. */
static TmSeriesSet choose_usual(const TmSeriesMap *map, const TmSession *session)
{
  TmSeriesSet usual = map->available;
  if (tm_session_cost_field(session) != TM_GC_CPU)
    usual &= ~TM_SERIES_BIT(TM_SERIES_CPU);
  if (map->in_lanes && map->values[TM_SERIES_WALL])
    usual &= ~TM_SERIES_BIT(TM_SERIES_PAUSE);
  if (map->in_lanes && !has_compacted(&session->gcs))
    usual &= ~TM_SERIES_BIT(TM_SERIES_COMPACT);
  if (!tm_threads_are_telling(session))
    usual &= ~TM_SERIES_BIT(TM_SERIES_THREADS);
  return usual;
}

TmSeriesMap tm_series_map(const TmSession *session, TmLayout layout)
{
  TmSeriesMap map = {0};
  for (int series = 0; series < TM_N_SERIES; series++)
    if (SERIES[series].field != TM_GC_N_FIELDS)
      map.values[series] = session->gcs.columns[SERIES[series].field];
  map_times(&map, session);
  map_heap(&map, &session->gcs);
  map.in_lanes = layout == TM_LAYOUT_LANES && map.has_phases;

  for (int series = 0; series < TM_N_SERIES; series++)
    if (map.values[series])
      map.available |= TM_SERIES_BIT(series);
  for (guint32 i = 0; i < session->processes->len; i++)
    if (tm_counters_find(tm_session_process(session, i)->counters, TM_COUNTER_RESIDENT))
      map.available |= TM_SERIES_BIT(TM_SERIES_RSS);
  if (knows_majors(&session->gcs))
    map.available |= TM_SERIES_BIT(TM_SERIES_MAJOR);
  if (session->recorded && session->settings)
    map.available |= TM_SERIES_BIT(TM_SERIES_STATE);
  if (session->recorded || has_gaps(session))
    map.available |= TM_SERIES_BIT(TM_SERIES_UNRECORDED);
  if (session->slices[TM_SLICE_STATES]->len > 0 || session->slices[TM_SLICE_REQUEST]->len > 0)
    map.available |= TM_SERIES_BIT(TM_SERIES_THREADS);
  map.usual = choose_usual(&map, session);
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
  return SERIES[series].role == TM_N_COLORS ? theme->text : theme->roles[SERIES[series].role];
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
  static const double DIAMOND[][2] = {{0, -5.5}, {5.5, 0}, {0, 5.5}, {-5.5, 0}};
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
  tm_paint_set_color(painter, tm_series_color(theme, series));
  cairo_fill_preserve(cr);
  tm_paint_stroke(painter, series == TM_SERIES_WALL ? theme->background : theme->text, 1.1);
}

void tm_paint_asterisk(TmPainter *painter, double x, double y)
{
  for (int i = 0; i < 3; i++) {
    double dx = 4 * sin(i * G_PI / 3), dy = 4 * cos(i * G_PI / 3);
    cairo_move_to(painter->cr, x - dx, y - dy);
    cairo_line_to(painter->cr, x + dx, y + dy);
  }
  tm_paint_stroke(painter, painter->theme->text, 1.4);
}

/* A repeated tile costs the same however wide the stretch. It lets highlights show through. */
void tm_paint_hatching(TmPainter *painter)
{
  TmColor color = painter->theme->roles[TM_COLOR_UNRECORDED];
  /* An image even in SVG, where cairo 1.16 leaks a tile of the target's own kind. */
  double scale;
  cairo_surface_get_device_scale(cairo_get_target(painter->cr), &scale, NULL);
  scale = ceil(scale);
  cairo_surface_t *tile = cairo_image_surface_create(
      CAIRO_FORMAT_ARGB32, 8 * HATCH_PERIOD * (int)scale, HATCH_PERIOD * (int)scale);
  cairo_surface_set_device_scale(tile, scale, scale);
  TmPainter on_tile = {cairo_create(tile)};
  tm_paint_set_color(&on_tile, tm_color_with_alpha(color, 0.3));
  cairo_paint(on_tile.cr);
  for (int x = 0; x <= 9 * HATCH_PERIOD; x += HATCH_PERIOD) {
    cairo_move_to(on_tile.cr, x + 1, -1);
    cairo_rel_line_to(on_tile.cr, -HATCH_PERIOD - 2, HATCH_PERIOD + 2);
  }
  tm_paint_stroke(&on_tile, color, 1);
  cairo_destroy(on_tile.cr);
  cairo_set_source_surface(painter->cr, tile, 0, 0);
  cairo_pattern_set_extend(cairo_get_source(painter->cr), CAIRO_EXTEND_REPEAT);
  cairo_fill(painter->cr);
  cairo_surface_destroy(tile);
}

void tm_paint_swatch(TmPainter *painter, const TmSeriesMap *map, TmSeries series, double x,
                     double y)
{
  TmColor color = tm_series_color(painter->theme, series);
  double left = round(x) - TM_SWATCH_SIZE / 2;
  y = round(y);
  if (series < TM_N_PHASES || series == TM_SERIES_PAUSE || series == map->bar ||
      (map->in_lanes && series < TM_N_TIMES)) {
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
  } else if (series == TM_SERIES_THREADS) {
    for (int row = 0; row < 2; row++) {
      tm_paint_rect(painter, (TmRect){left, y - 5 + 6 * row, TM_SWATCH_SIZE, 4},
                    painter->theme->roles[TM_COLOR_GVL]);
      tm_paint_rect(painter, (TmRect){left + 7 * row, y - 5 + 6 * row, 7, 4}, color);
    }
  } else if (series == TM_SERIES_UNRECORDED) {
    cairo_rectangle(painter->cr, left + 0.5, y - 5.5, TM_SWATCH_SIZE - 1, 11);
    tm_paint_set_color(painter, color);
    cairo_set_line_width(painter->cr, 1);
    cairo_stroke_preserve(painter->cr);
    tm_paint_hatching(painter);
  } else {
    tm_paint_marker(painter, series, round(x), y);
  }
}
