#include "chart/latency/plot.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

/* The grid on which requests coincide: about a dot's radius apart in a large window. */
#define GRID_COLUMNS 640
#define GRID_ROWS 256
#define REACH 14 /* pixels from the pointer */
/* Beyond this many medians, a linear axis would flatten most requests onto its floor. */
#define LINEAR_SPREAD 12

static const TmRequestSlice *request_at(const TmLatencyPlot *plot, guint rank)
{
  return tm_request_at(plot->groups->session, tm_row_at(plot->group->rows, rank));
}

TmRequestMean tm_latency_plot_figures(const TmLatencyPlot *plot, guint32 row)
{
  return tm_request_mean(plot->groups->session, plot->groups->stops, plot->group->detail, &row, 1);
}

static void choose_axes(TmLatencyPlot *plot)
{
  const TmRect unit = {0, 1, 1, -1};
  const TmSession *session = plot->groups->session;
  const TmScope *scope = &plot->groups->scope;
  const TmDistribution *latency = &plot->group->latency;
  plot->x = tm_axis_horizontal(unit, MAX(scope->from, session->start), MIN(scope->to, session->end),
                               TM_UNIT_INSTANT);
  double least = tm_request_latency(request_at(plot, plot->group->rows->len - 1));
  plot->y = tm_axis_vertical(unit, MAX(least, 1e-6), latency->max, TM_UNIT_DURATION,
                             latency->max > LINEAR_SPREAD * latency->p50);
}

static TmThreadState main_state_of(const TmLatencyPlot *plot, guint32 row)
{
  TmRequestMean figures = tm_latency_plot_figures(plot, row);
  TmThreadState most = TM_THREAD_UNKNOWN;
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    if (figures.seconds[state] > fmax(figures.seconds[most], 0))
      most = state;
  return most;
}

static void thin_out(TmLatencyPlot *plot)
{
  g_autofree bool *taken = g_new0(bool, GRID_COLUMNS *GRID_ROWS);
  for (guint rank = 0; rank < plot->group->rows->len; rank++) {
    const TmRequestSlice *request = request_at(plot, rank);
    double x = tm_axis_to_pixel(&plot->x, request->slice.start);
    double y = tm_axis_to_pixel(&plot->y, tm_request_latency(request));
    TmLatencyPoint point = {CLAMP(x, 0, 1), CLAMP(y, 0, 1), tm_row_at(plot->group->rows, rank)};
    int cell =
        (int)(point.y * (GRID_ROWS - 1)) * GRID_COLUMNS + (int)(point.x * (GRID_COLUMNS - 1));
    if (taken[cell])
      continue;
    taken[cell] = true;
    point.state = main_state_of(plot, point.row);
    g_array_append_val(plot->points, point);
  }
}

TmLatencyPlot *tm_latency_plot_new(TmRequestGroups *groups, const TmRequestGroup *group)
{
  TmLatencyPlot *plot = g_atomic_rc_box_new0(TmLatencyPlot);
  plot->groups = tm_request_groups_ref(groups);
  plot->group = group;
  plot->points = g_array_new(FALSE, FALSE, sizeof(TmLatencyPoint));
  choose_axes(plot);
  thin_out(plot);
  return plot;
}

TmLatencyPlot *tm_latency_plot_ref(TmLatencyPlot *plot)
{
  return g_atomic_rc_box_acquire(plot);
}

static void clear_plot(gpointer data)
{
  TmLatencyPlot *plot = data;
  tm_request_groups_unref(plot->groups);
  g_array_unref(plot->points);
}

void tm_latency_plot_unref(TmLatencyPlot *plot)
{
  g_atomic_rc_box_release_full(plot, clear_plot);
}

guint tm_latency_plot_rank(const TmLatencyPlot *plot, guint32 row)
{
  for (guint rank = 0; row != TM_NONE && rank < plot->group->rows->len; rank++)
    if (tm_row_at(plot->group->rows, rank) == row)
      return rank;
  return TM_NONE;
}

/* The session's rows are in order of time. From TM_NONE, this gives the first or the last. */
static guint32 find_next_in_time(const GArray *rows, guint32 from, gboolean later)
{
  guint32 best = from;
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    gboolean is_beyond = from == TM_NONE || (later ? row > from : row < from);
    if (is_beyond && (best == from || (row < best) == later))
      best = row;
  }
  return best;
}

guint32 tm_latency_plot_step(const TmLatencyPlot *plot, guint32 row, TmPlotStep step)
{
  const GArray *rows = plot->group->rows;
  guint rank = tm_latency_plot_rank(plot, row);
  if (step == TM_STEP_EARLIER || step == TM_STEP_LATER)
    return find_next_in_time(rows, rank == TM_NONE ? TM_NONE : row, step == TM_STEP_LATER);
  if (step == TM_STEP_FIRST || step == TM_STEP_LAST)
    return find_next_in_time(rows, TM_NONE, step == TM_STEP_FIRST);
  if (step == TM_STEP_SLOWEST || rank == TM_NONE)
    return tm_row_at(rows, 0);
  return tm_row_at(rows, step == TM_STEP_SLOWER ? rank - (rank > 0) : MIN(rank + 1, rows->len - 1));
}

guint32 tm_latency_plot_find(const TmLatencyPlot *plot, TmRect inner, double x, double y)
{
  guint32 found = TM_NONE;
  double nearest = REACH * REACH;
  for (guint i = 0; i < plot->points->len; i++) {
    const TmLatencyPoint *point = &g_array_index(plot->points, TmLatencyPoint, i);
    double across = inner.x + point->x * inner.width - x;
    double down = inner.y + (1 - point->y) * inner.height - y;
    if (across * across + down * down < nearest) {
      nearest = across * across + down * down;
      found = point->row;
    }
  }
  return found;
}

char *tm_latency_plot_describe(const TmLatencyPlot *plot, guint32 chosen)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmDistribution *latency = &plot->group->latency;
  GString *text = g_string_new(NULL);
  tm_say(text, ngettext("%s request from %s to %s.", "%s requests from %s to %s.", latency->count),
         tm_words_count(words, latency->count), tm_words_value(words, plot->x.min, TM_UNIT_INSTANT),
         tm_words_value(words, plot->x.max, TM_UNIT_INSTANT));
  tm_say(text, _("Median %s, p99 %s, slowest %s."), tm_words_time(words, latency->p50),
         tm_words_time(words, latency->p99), tm_words_time(words, latency->max));
  if (chosen != TM_NONE) {
    TmRequestMean figures = tm_latency_plot_figures(plot, chosen);
    tm_say(text, _("The chosen request began at %s and took %s: %s."),
           tm_words_value(words, tm_request_at(plot->groups->session, chosen)->slice.start,
                          TM_UNIT_INSTANT),
           tm_words_time(words, figures.latency),
           tm_words_take(words, tm_word_shares(figures.seconds)));
  }
  return g_string_free(text, FALSE);
}
