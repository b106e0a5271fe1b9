#include "analysis/gc-gaps.h"

/* How far a process has got. */
typedef struct {
  double number, time; /* of its latest GC, or of its beginning; NAN where unknown */
  double n_missed;
} Reached;

/* An import's TM_GC_NUMBER is only its position. Most recordings are known to lack nothing. */
static const double *find_numbers(const TmSession *session)
{
  if (!session->recorded)
    return session->gcs.columns[TM_GC_SEQUENCE];
  gboolean may_lack = !session->complete && !session->growing;
  for (guint i = 0; i < session->processes->len; i++)
    may_lack |= tm_session_process(session, i)->missed_gcs > 0;
  return may_lack ? session->gcs.columns[TM_GC_NUMBER] : NULL;
}

static void add_gap(GArray *gaps, guint32 process, double start, double end)
{
  TmGcGap gap = {{start, end}, process};
  if (end > start)
    g_array_append_val(gaps, gap);
}

static gint compare_starts(gconstpointer a, gconstpointer b)
{
  double left = ((const TmGcGap *)a)->times.start, right = ((const TmGcGap *)b)->times.start;
  return (left > right) - (left < right);
}

GArray *tm_gc_gaps_find(const TmSession *session)
{
  GArray *gaps = g_array_new(FALSE, FALSE, sizeof(TmGcGap));
  const TmGcTable *gcs = &session->gcs;
  const double *numbers = find_numbers(session);
  guint n_processes = session->processes->len;
  g_autofree Reached *reached = g_new(Reached, n_processes);
  for (guint i = 0; i < n_processes; i++) {
    const TmProcess *process = tm_session_process(session, i);
    reached[i] = (Reached){session->recorded ? (double)process->earlier_gcs : NAN, process->start};
  }

  for (guint32 row = 0; numbers && row < gcs->length; row++) {
    guint32 process = gcs->rows[row].process;
    if (process >= n_processes)
      continue;
    Reached *last = &reached[process];
    double start = gcs->columns[TM_GC_START][row];
    if (numbers[row] > last->number + 1) {
      add_gap(gaps, process, last->time, start);
      last->n_missed += numbers[row] - last->number - 1;
    }
    last->number = isnan(numbers[row]) ? NAN : fmax(last->number, numbers[row]);
    last->time = start;
  }

  for (guint i = 0; i < n_processes; i++)
    if ((double)tm_session_process(session, i)->missed_gcs > reached[i].n_missed)
      add_gap(gaps, i, reached[i].time, tm_session_process(session, i)->end);
  g_array_sort(gaps, compare_starts);
  return gaps;
}

GArray *tm_gc_gaps_unite(const GArray *gaps, guint32 process)
{
  GArray *united = g_array_new(FALSE, FALSE, sizeof(TmInterval));
  for (guint i = 0; i < gaps->len; i++) {
    const TmGcGap *gap = &g_array_index(gaps, TmGcGap, i);
    TmInterval *last = united->len ? &g_array_index(united, TmInterval, united->len - 1) : NULL;
    if (process != TM_NONE && process != gap->process)
      continue;
    if (last && gap->times.start <= last->end)
      last->end = MAX(last->end, gap->times.end);
    else
      g_array_append_val(united, gap->times);
  }
  return united;
}
