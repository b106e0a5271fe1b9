#include "chart/timeline/overview.h"

#include "chart/batch.h"

/* Samples come at a steady rate, so narrow bins would show that rhythm instead of the work. */
#define SAMPLES_PER_BIN 16
#define LEAST_SAMPLE_BINS 16
#define MAX_SAMPLE_BINS 256
#define GC_WIDTH 2
#define HANDLE_WIDTH 5

gboolean tm_session_has_axis(const TmSession *session)
{
  return session && (session->gcs.length > 0 || session->samples->len > 0) &&
         session->end > session->start;
}

static void empty_bins(TmOverview *overview, guint n_bins)
{
  overview->n_bins = n_bins;
  for (guint i = 0; i < n_bins; i++)
    overview->bins[i] = -1;
}

static double bins_per_unit(const TmOverview *overview)
{
  return overview->n_bins / (overview->extent.end - overview->extent.start);
}

static guint bin_at(const TmOverview *overview, double place)
{
  return place > 0 ? (guint)MIN(place, overview->n_bins - 1) : 0;
}

static gboolean add_gcs(TmOverview *overview, const TmSession *session, const TmScope *scope)
{
  const TmGcTable *gcs = &session->gcs;
  TmGcField cost = tm_session_cost_field(session);
  gboolean found = FALSE;
  overview->color = cost == TM_GC_PAUSE  ? TM_COLOR_PAUSE
                    : cost == TM_GC_WALL ? TM_COLOR_WALL
                                         : TM_COLOR_CPU;
  empty_bins(overview, TM_OVERVIEW_MAX_BINS);
  double scale = bins_per_unit(overview);
  for (guint32 row = 0; row < gcs->length; row++) {
    const TmGc *gc = &gcs->rows[row];
    if ((!gc->collected && !scope->all_collections) ||
        (scope->process != TM_NONE && scope->process != gc->process))
      continue;
    double place = (gcs->columns[TM_GC_START][row] - overview->extent.start) * scale;
    float *bin = &overview->bins[bin_at(overview, place)];
    float seconds = (float)tm_gc_table_get(gcs, row, cost);
    *bin = seconds > *bin ? seconds : MAX(*bin, 0);
    found = TRUE;
  }
  return found;
}

/* By node, whether its thread is in the scope. A parent comes before its children. */
static guint8 *find_nodes_in_scope(const TmSession *session, const TmScope *scope)
{
  guint32 n_nodes = session->stacks.nodes->len;
  guint8 *wanted = g_new0(guint8, n_nodes);
  for (guint i = 0; i < session->threads->len; i++) {
    const TmThread *thread = tm_session_thread(session, i);
    if (thread->root < n_nodes)
      wanted[thread->root] = scope->process == TM_NONE || scope->process == thread->process;
  }
  for (guint32 node = 0; node < n_nodes; node++) {
    guint32 parent = tm_stack_table_node(&session->stacks, node)->parent;
    if (parent != TM_NONE)
      wanted[node] = wanted[parent];
  }
  return wanted;
}

/* A weight in seconds is shared among the bins that it lasted through. */
static void add_samples(TmOverview *overview, const TmSession *session, const TmScope *scope)
{
  const GArray *samples = session->samples;
  g_autofree guint8 *wanted = find_nodes_in_scope(session, scope);
  overview->of_samples = TRUE;
  overview->color = TM_COLOR_NEUTRAL;
  empty_bins(overview, CLAMP(samples->len / SAMPLES_PER_BIN, LEAST_SAMPLE_BINS, MAX_SAMPLE_BINS));
  double scale = bins_per_unit(overview);
  for (guint i = 0; i < samples->len; i++) {
    const TmSample *sample = &g_array_index(samples, TmSample, i);
    if (!wanted[sample->node] || !(sample->weight > 0))
      continue;
    double from = (sample->start - overview->extent.start) * scale;
    double length = session->weight_unit == TM_WEIGHT_SECONDS ? sample->weight * scale : 0;
    guint first = bin_at(overview, from), last = bin_at(overview, from + length);
    for (guint bin = first; bin <= last; bin++) {
      double share = first == last ? 1 : (MIN(from + length, bin + 1) - MAX(from, bin)) / length;
      if (share > 0)
        overview->bins[bin] = MAX(overview->bins[bin], 0) + (float)(share * sample->weight);
    }
  }
}

TmOverview *tm_overview_new(const TmSession *session, const TmScope *scope)
{
  TmOverview *overview = g_new0(TmOverview, 1);
  overview->extent = (TmInterval){session->start, session->end};
  if (!tm_session_has_axis(session))
    return overview;
  if (!add_gcs(overview, session, scope) && session->samples->len > 0)
    add_samples(overview, session, scope);
  for (guint i = 0; i < overview->n_bins; i++)
    overview->highest = MAX(overview->highest, overview->bins[i]);
  return overview;
}

/* The pause's grey is meant to recede behind the phases, and alone it would be faint. */
TmColor tm_overview_color(const TmOverview *overview, const TmTheme *theme)
{
  return tm_color_mix(theme->roles[overview->color], theme->text,
                      overview->color == TM_COLOR_PAUSE ? 0.4 : 0);
}

static void paint_bins(const TmOverview *overview, TmPainter *painter, TmRect plot)
{
  const TmTheme *theme = painter->theme;
  int n_pixels = (int)plot.width;
  TmBatch batch;
  tm_batch_begin(&batch, painter, tm_overview_color(overview, theme));
  for (int x = 0; x < n_pixels && overview->n_bins > 0; x++) {
    gsize first = (gsize)x * overview->n_bins / n_pixels;
    gsize end = MAX((gsize)(x + 1) * overview->n_bins / n_pixels, first + 1);
    float value = -1;
    for (gsize i = first; i < end; i++)
      value = MAX(value, overview->bins[i]);
    if (value < 0)
      continue;
    double height = fmax(round(plot.height * value / overview->highest), 2);
    int width = overview->of_samples ? 1 : GC_WIDTH;
    tm_batch_add(&batch, plot.x + MIN(x, n_pixels - width), plot.y + plot.height - height, width,
                 height);
  }
  tm_batch_end(&batch);
}

static void paint_edge(TmPainter *painter, TmRect plot, double x)
{
  TmColor accent = painter->theme->accent;
  tm_paint_rect(painter, (TmRect){x, plot.y, 1, plot.height}, accent);
  tm_path_rounded_rect(painter->cr,
                       (TmRect){x - HANDLE_WIDTH / 2, round(plot.y + plot.height / 4), HANDLE_WIDTH,
                                plot.height / 2},
                       2);
  tm_paint_fill(painter, accent);
}

void tm_overview_paint(const TmOverview *overview, TmPainter *painter, TmRect plot,
                       TmInterval range)
{
  const TmTheme *theme = painter->theme;
  tm_paint_rect(painter, plot, theme->background);
  paint_bins(overview, painter, (TmRect){plot.x, plot.y + 2, plot.width, plot.height - 3});
  cairo_rectangle(painter->cr, plot.x - 0.5, plot.y + 0.5, plot.width + 1, plot.height - 1);
  tm_paint_stroke(painter, theme->axis, 1);
  if (!isfinite(range.start) && !isfinite(range.end))
    return;

  TmAxis axis =
      tm_axis_horizontal(plot, overview->extent.start, overview->extent.end, TM_UNIT_INSTANT);
  range = tm_range_move(range, overview->extent, TM_RANGE_BOTH, 0, 0);
  double left = MIN(round(tm_axis_to_pixel(&axis, range.start)), axis.max_px - 1);
  double right = MAX(round(tm_axis_to_pixel(&axis, range.end)), left + 1);
  TmColor veil = tm_color_with_alpha(theme->background, 0.45);
  tm_paint_rect(painter, (TmRect){plot.x, plot.y, left - plot.x, plot.height}, veil);
  tm_paint_rect(painter, (TmRect){right, plot.y, axis.max_px - right, plot.height}, veil);
  tm_paint_rect(painter, (TmRect){left, plot.y, right - left, plot.height},
                tm_color_with_alpha(theme->accent, 0.16));
  paint_edge(painter, plot, left);
  paint_edge(painter, plot, right - 1);
}

TmInterval tm_range_move(TmInterval range, TmInterval extent, TmRangeEdges edges, double distance,
                         double least)
{
  double start = CLAMP(range.start, extent.start, extent.end);
  double end = CLAMP(range.end, extent.start, extent.end);
  if (edges == TM_RANGE_START)
    return (TmInterval){MAX(MIN(start + distance, MAX(end - least, start)), extent.start), end};
  if (edges == TM_RANGE_END)
    return (TmInterval){start, MIN(MAX(end + distance, MIN(start + least, end)), extent.end)};
  /* Set rather than added, so that rounding cannot leave out a GC at either end. */
  if (start + distance <= extent.start)
    return (TmInterval){extent.start, end - (start - extent.start)};
  if (end + distance >= extent.end)
    return (TmInterval){start + (extent.end - end), extent.end};
  return (TmInterval){start + distance, end + distance};
}
