#include "import/stat/stat-log.h"

#include "core/units.h"
#include "import/decode/bounds.h"

#include <glib/gi18n.h>

#define BIT(figure) (G_GUINT64_CONSTANT(1) << (figure))

/* A total that falls to less than this share of itself has begun again. A smaller fall is a line
 * that one thread wrote a little late. */
#define RESTART_SHARE 0.9

typedef struct {
  double time, elapsed;
  TmLogWriter writer;
  guint64 known;
  guint first; /* in `figures`, which has those that are known, in order */
  gboolean is_stat;
} Row;

struct TmStatLog {
  GArray *rows, *figures;
  guint n_files, n_stats;
  double last_time;
  gboolean is_cut, has_unitless_rss;
};

TmStatLog *tm_stat_log_new(void)
{
  TmStatLog *log = g_new0(TmStatLog, 1);
  log->rows = g_array_new(FALSE, FALSE, sizeof(Row));
  log->figures = g_array_new(FALSE, FALSE, sizeof(double));
  log->last_time = NAN;
  return log;
}

void tm_stat_log_free(TmStatLog *log)
{
  g_array_unref(log->rows);
  g_array_unref(log->figures);
  g_free(log);
}

static void derive(TmStatReading *reading, TmStatFigure figure, TmStatFigure from, double sign,
                   TmStatFigure other)
{
  guint64 needed = BIT(from) | BIT(other);
  if (reading->known & BIT(figure) || (reading->known & needed) != needed)
    return;
  reading->figures[figure] = reading->figures[from] + sign * reading->figures[other];
  reading->known |= reading->figures[figure] >= 0 ? BIT(figure) : 0;
}

gboolean tm_stat_log_add(TmStatLog *log, const TmStatReading *given, GError **error)
{
  TmStatReading reading = *given;
  if (log->rows->len >= TM_MAX_STAT_READINGS)
    return tm_refuse(TM_LIMIT_STAT_READINGS, error);
  if (reading.known & BIT(TM_STAT_RSS) && isnan(reading.figures[TM_STAT_RSS])) {
    log->has_unitless_rss |= reading.is_stat;
    reading.known &= ~BIT(TM_STAT_RSS);
  }
  if (!reading.known)
    return TRUE;
  derive(&reading, TM_STAT_COUNT, TM_STAT_MAJORS, 1, TM_STAT_MINORS);
  derive(&reading, TM_STAT_MAJORS, TM_STAT_COUNT, -1, TM_STAT_MINORS);
  derive(&reading, TM_STAT_LIVE, TM_STAT_ALLOCATED, -1, TM_STAT_FREED);
  derive(&reading, TM_STAT_LIVE, TM_STAT_AVAILABLE, -1, TM_STAT_FREE);
  derive(&reading, TM_STAT_FREE, TM_STAT_AVAILABLE, -1, TM_STAT_LIVE);

  /* Past midnight or New Year, a time without a date or a year is the nearest to the last. */
  double time = reading.time.seconds, period = reading.time.period;
  if (period > 0 && !isnan(log->last_time))
    time += period * round((log->last_time - time) / period);
  log->last_time = isnan(time) ? log->last_time : time;

  Row row = {time,          reading.elapsed,   reading.writer,
             reading.known, log->figures->len, reading.is_stat};
  /* Without a pid, nothing says that two files are of one process. */
  row.writer.source += row.writer.pid ? 0 : log->n_files;
  g_array_append_val(log->rows, row);
  for (guint64 left = reading.known; left; left &= left - 1)
    g_array_append_val(log->figures, reading.figures[__builtin_ctzll(left)]);
  log->n_stats += reading.is_stat;
  return TRUE;
}

void tm_stat_log_end_file(TmStatLog *log, gboolean is_cut)
{
  log->n_files++;
  log->is_cut |= is_cut;
}

guint tm_stat_log_count(const TmStatLog *log)
{
  return log->n_stats;
}

static Row *row_at(const TmStatLog *log, guint index)
{
  return &g_array_index(log->rows, Row, index);
}

static double figure_of(const TmStatLog *log, const Row *row, guint figure)
{
  guint before = (guint)__builtin_popcountll(row->known & (BIT(figure) - 1));
  return row->known & BIT(figure) ? g_array_index(log->figures, double, row->first + before) : NAN;
}

static gint compare_times(gconstpointer a, gconstpointer b)
{
  double left = ((const Row *)a)->time, right = ((const Row *)b)->time;
  return (left > right) - (left < right);
}

static gboolean has_elapsed_times(const TmStatLog *log)
{
  for (guint i = 1; i < log->rows->len; i++)
    if (!(row_at(log, i)->elapsed >= row_at(log, i - 1)->elapsed))
      return FALSE;
  return row_at(log, log->rows->len - 1)->elapsed > row_at(log, 0)->elapsed;
}

/* Gives every row that stays a time, and sorts them. A few without one are dropped. */
static TmClock choose_clock(TmStatLog *log)
{
  guint timed = 0, count = log->rows->len;
  double earliest = INFINITY, latest = -INFINITY;
  for (guint i = 0; i < count; i++) {
    timed += !isnan(row_at(log, i)->time);
    earliest = fmin(earliest, row_at(log, i)->time);
    latest = fmax(latest, row_at(log, i)->time);
  }
  if (timed < 0.9 * count || !(latest > earliest)) {
    gboolean has_elapsed = has_elapsed_times(log);
    for (guint i = 0; i < count; i++)
      row_at(log, i)->time =
          has_elapsed ? row_at(log, i)->elapsed - row_at(log, 0)->elapsed : i + 1;
    return has_elapsed ? TM_CLOCK_WALL : TM_CLOCK_ORDER;
  }
  guint kept = 0;
  for (guint i = 0; i < count; i++) {
    row_at(log, i)->time -= earliest;
    if (!isnan(row_at(log, i)->time))
      *row_at(log, kept++) = *row_at(log, i);
  }
  g_array_set_size(log->rows, kept);
  g_array_sort(log->rows, compare_times);
  return TM_CLOCK_WALL;
}

/* The latest process of one pid and source. */
typedef struct {
  guint64 key;
  guint32 process;
  guint readings;
  double totals[TM_STAT_FREED + 1]; /* the last, by TmStatFigure */
} Writer;

typedef struct {
  TmSession *session;
  guint32 names[TM_N_STAT_FIGURES];
  guint longest, restarts, late;
} Series;

/* The least share of its last value that a running total has now. */
static double lowest_share(const TmStatLog *log, const Writer *writer, const Row *row)
{
  double share = 1;
  for (guint figure = TM_STAT_COUNT; figure <= TM_STAT_FREED; figure++)
    if (figure_of(log, row, figure) < writer->totals[figure])
      share = MIN(share, figure_of(log, row, figure) / writer->totals[figure]);
  return share;
}

static void add_points(const TmStatLog *log, Series *series, Writer *writer, const Row *row)
{
  TmProcess *process = tm_session_process(series->session, writer->process);
  process->start = fmin(process->start, row->time);
  process->end = row->time;
  process->peak_rss = fmax(process->peak_rss, figure_of(log, row, TM_STAT_RSS));
  for (guint64 left = row->known; left; left &= left - 1) {
    guint figure = (guint)__builtin_ctzll(left);
    double value = figure_of(log, row, figure);
    if (series->names[figure] == TM_NONE)
      series->names[figure] =
          tm_string_table_intern(&series->session->strings, tm_stat_counter_name(figure));
    tm_counters_add(&process->counters, series->names[figure], row->time, value);
    if (figure <= TM_STAT_FREED)
      writer->totals[figure] = value;
  }
  const GArray *allocated = tm_counters_find(process->counters, TM_COUNTER_ALLOCATIONS);
  if (allocated && allocated->len > 1)
    process->allocations = writer->totals[TM_STAT_ALLOCATED] - tm_point_at(allocated, 0)->value;
  writer->readings += row->is_stat;
  series->longest = MAX(series->longest, writer->readings);
}

static Series divide(const TmStatLog *log, gboolean trusts_guesses)
{
  Series series = {tm_session_new()};
  for (guint figure = 0; figure < TM_N_STAT_FIGURES; figure++)
    series.names[figure] = TM_NONE;
  g_autoptr(GHashTable) writers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  for (guint i = 0; i < log->rows->len; i++) {
    const Row *row = row_at(log, i);
    gint64 pid = row->writer.pid_is_guess && !trusts_guesses ? 0 : row->writer.pid;
    guint64 key = (guint64)pid << 32 | row->writer.source;
    Writer *writer = g_hash_table_lookup(writers, &key);
    /* RSS alone, of something that has logged no GC.stat, may be any program's. */
    if (!writer && !row->is_stat)
      continue;
    double share = writer ? lowest_share(log, writer, row) : 0;
    if (share >= RESTART_SHARE && share < 1) {
      series.late++;
      continue;
    }
    if (share < 1) {
      if (series.session->processes->len == TM_MAX_STAT_PROCESSES) {
        series.longest = 0;
        break;
      }
      series.restarts += writer != NULL;
      writer = g_memdup2(&(Writer){key, tm_session_add_process(series.session)}, sizeof *writer);
      g_hash_table_add(writers, writer);
      tm_session_process(series.session, writer->process)->pid = pid;
    }
    add_points(log, &series, writer, row);
  }
  return series;
}

static void explain(const TmStatLog *log, const Series *series, guint untimed)
{
  TmSession *session = series->session;
  g_autofree char *restarts = tm_format_value(series->restarts, TM_UNIT_COUNT);
  g_autofree char *left_out = tm_format_value(series->late + untimed, TM_UNIT_COUNT);
  if (log->is_cut)
    tm_session_warn(session, "%s", _("The log is cut short within its last reading."));
  if (session->clock == TM_CLOCK_ORDER)
    tm_session_warn(session, "%s",
                    _("The log has no times that Tidemark reads, so its readings are taken in "
                      "order. Log Time.now.iso8601 with each."));
  if (log->has_unitless_rss)
    tm_session_warn(session, "%s",
                    _("The log’s figure for memory has no unit, so it is left out. Name it "
                      "rss_bytes, rss_kb or rss_mb."));
  if (series->restarts)
    tm_session_warn(session,
                    _("Restarts, where GC.stat’s totals fall and a new process begins: %s."),
                    restarts);
  if (series->late + untimed)
    tm_session_warn(session, _("Readings left out for being out of order or without a time: %s."),
                    left_out);
}

TmSession *tm_stat_log_finish(TmStatLog *log, const char **reason)
{
  *reason = NULL;
  if (log->n_stats < TM_FEWEST_STAT_READINGS)
    return NULL;
  guint count = log->rows->len;
  TmClock clock = choose_clock(log);
  Series series = divide(log, TRUE);
  if (series.longest < TM_FEWEST_STAT_READINGS) {
    tm_session_unref(series.session);
    series = divide(log, FALSE);
  }
  g_autoptr(TmSession) session = series.session;

  if ((series.late >= 3 && series.late > log->n_stats / 5) ||
      (series.restarts >= 3 && series.restarts > log->n_stats / 5))
    *reason = _("The input holds GC.stat’s totals, but they keep falling, so they make no series. "
                "Log GC.stat itself, not differences, with the time and Process.pid.");
  else if (session->processes->len == TM_MAX_STAT_PROCESSES && series.longest == 0)
    *reason = _("The input holds GC.stat’s totals for too many processes. Open a part of it.");
  if (*reason || series.longest < TM_FEWEST_STAT_READINGS)
    return NULL;

  session->format = g_strdup(_("Log of GC.stat"));
  session->clock = clock;
  session->complete = !log->is_cut;
  explain(log, &series, count - log->rows->len);
  tm_session_finish(session);
  return g_steal_pointer(&session);
}
