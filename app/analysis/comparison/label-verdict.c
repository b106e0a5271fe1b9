#include "analysis/comparison/label-verdict.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

#define MAX_NAMED 3
/* A change that is not confirmed is mentioned from this factor, and for a time from so many
 * seconds.
 */
#define MIN_LEANING_FACTOR 1.5
#define MIN_LEANING_TIME 0.001
/* A tail jumps about more. It must move further, and rest on a few requests. */
#define MIN_TAIL_FACTOR 3
#define MIN_TAIL_TIME 0.01
#define MIN_IN_TAIL 2

static gboolean tail_leans(const TmLabelChange *label, TmLabelFigure figure, double low,
                           double high)
{
  double count = MIN(label->counts[TM_SIDE_BASE].median, label->counts[TM_SIDE_NEW].median);
  return label->figures[figure].outcome == TM_OUTCOME_UNCONFIRMED &&
         count >= MIN_IN_TAIL * (figure == TM_LABEL_LATENCY_P95 ? 20 : 100) &&
         high >= low * (label->is_suspect[figure] ? MIN_LEANING_FACTOR : MIN_TAIL_FACTOR) &&
         high - low >= MIN_TAIL_TIME;
}

/* Running times jump about too much to be mentioned without proof. */
static gboolean leans(const TmLabelChange *label, TmLabelFigure figure)
{
  const TmChange *change = &label->figures[figure];
  double low = MIN(change->base.median, change->new.median);
  double high = MAX(change->base.median, change->new.median);
  if (figure == TM_LABEL_LATENCY_P95 || figure == TM_LABEL_LATENCY_P99)
    return tail_leans(label, figure, low, high);
  if (!label->is_suspect[figure] || high < low * MIN_LEANING_FACTOR)
    return FALSE;
  return tm_label_figure_unit(figure) == TM_UNIT_COUNT ||
         (figure == TM_LABEL_LATENCY_P50 && high - low >= MIN_LEANING_TIME);
}

/* A collector's latencies are among the metrics, which speak for them. */
static gboolean is_among_metrics(const TmComparison *comparison, const TmLabelChange *label,
                                 TmLabelFigure figure)
{
  return !comparison->label && figure >= TM_LABEL_LATENCY_P50 &&
         label->kind == TM_REQUEST_COLLECTOR &&
         tm_run_find_latency(tm_comparison_run(comparison, 0), label->label);
}

static void weigh_label(const TmComparison *comparison, const TmLabelChange *label,
                        TmOutcome direction, TmLabelEvidence *evidence)
{
  gboolean changed = FALSE, has_times = FALSE;
  for (TmLabelFigure figure = 0; figure < TM_N_LABEL_FIGURES; figure++) {
    if (label->figures[figure].outcome != direction || !tm_label_figure_is_notable(label, figure) ||
        is_among_metrics(comparison, label, figure))
      continue;
    changed = TRUE;
    has_times |= tm_label_figure_unit(figure) == TM_UNIT_DURATION;
  }
  if (!changed)
    return;
  gboolean got_faster = label->figures[TM_LABEL_LATENCY_P50].relative < 0;
  gboolean is_contradicted = !has_times && leans(label, TM_LABEL_LATENCY_P50) &&
                             got_faster == (direction == TM_OUTCOME_WORSE);
  evidence->is_contradicted =
      is_contradicted && (evidence->is_contradicted || evidence->n_labels == 0);
  evidence->has_times |= has_times;
  evidence->has_endpoints |= label->kind != TM_REQUEST_COLLECTOR;
  evidence->n_labels++;
}

TmLabelVerdict tm_label_verdict_of(const TmComparison *comparison)
{
  TmLabelVerdict verdict = {0};
  for (guint i = 0; i < comparison->labels->len; i++) {
    const TmLabelChange *label = &g_array_index(comparison->labels, TmLabelChange, i);
    weigh_label(comparison, label, TM_OUTCOME_BETTER, &verdict.better);
    weigh_label(comparison, label, TM_OUTCOME_WORSE, &verdict.worse);
    for (TmLabelFigure figure = 0; figure < TM_N_LABEL_FIGURES; figure++) {
      const TmChange *change = &label->figures[figure];
      verdict.compared |= change->outcome >= TM_OUTCOME_SAME;
      verdict.unconfirmed |=
          leans(label, figure) || (comparison->label && label->is_suspect[figure]);
    }
  }
  return verdict;
}

static void say_figure(const TmLabelChange *label, TmLabelFigure figure, GString *text)
{
  const TmChange *change = &label->figures[figure];
  gboolean is_count = tm_label_figure_unit(figure) == TM_UNIT_COUNT;
  g_autoptr(TmWords) words = tm_words_new();
  const char *shown[TM_N_SIDES];
  for (TmSide side = 0; side < TM_N_SIDES; side++) {
    double value = tm_change_side(change, side)->median;
    shown[side] =
        is_count ? tm_words_take(words, tm_format_mean_count(value)) : tm_words_time(words, value);
  }
  /* Only a count that is shown as 1 is singular. */
  gulong plural = g_str_equal(shown[TM_SIDE_NEW], "1") ? 1 : 2;
  tm_say(text,
         figure == TM_LABEL_QUERIES ? ngettext("%s makes %s query instead of %s.",
                                               "%s makes %s queries instead of %s.", plural)
         : figure == TM_LABEL_ALLOCATIONS
             ? ngettext("%s allocates %s object instead of %s.",
                        "%s allocates %s objects instead of %s.", plural)
         : figure == TM_LABEL_RUNNING_TIME ? _("%s runs for %s instead of %s.")
         : figure == TM_LABEL_LATENCY_P50  ? _("%s takes %s instead of %s at the median.")
         : figure == TM_LABEL_LATENCY_P95  ? _("%s takes %s instead of %s at p95.")
                                           : _("%s takes %s instead of %s at p99."),
         label->label, shown[TM_SIDE_NEW], shown[TM_SIDE_BASE]);
}

typedef gboolean FigureTest(const TmLabelChange *label, TmLabelFigure figure);

/* Of the times, it names one for each direction. */
static void say_label(const TmComparison *comparison, const TmLabelChange *label, FigureTest *test,
                      GString *text)
{
  static const TmLabelFigure order[] = {TM_LABEL_QUERIES,     TM_LABEL_ALLOCATIONS,
                                        TM_LABEL_LATENCY_P50, TM_LABEL_LATENCY_P95,
                                        TM_LABEL_LATENCY_P99, TM_LABEL_RUNNING_TIME};
  gboolean said_time[2] = {FALSE, FALSE};
  for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
    gboolean *said = &said_time[label->figures[order[i]].relative < 0];
    if (*said || !test(label, order[i]) || is_among_metrics(comparison, label, order[i]))
      continue;
    say_figure(label, order[i], text);
    *said = tm_label_figure_unit(order[i]) == TM_UNIT_DURATION;
  }
}

static void say_labels(const TmComparison *comparison, FigureTest *test, GString *text)
{
  guint count = 0;
  for (guint i = 0; i < comparison->labels->len; i++) {
    g_autoptr(GString) own = g_string_new(NULL);
    say_label(comparison, &g_array_index(comparison->labels, TmLabelChange, i), test, own);
    if (own->len > 0 && count++ < MAX_NAMED)
      tm_say(text, "%s", own->str);
  }
  g_autoptr(TmWords) words = tm_words_new();
  if (count > MAX_NAMED)
    tm_say(text, ngettext("%s more label changed.", "%s more labels changed.", count - MAX_NAMED),
           tm_words_count(words, count - MAX_NAMED));
}

void tm_label_verdict_say_confirmed(const TmComparison *comparison, GString *text)
{
  say_labels(comparison, tm_label_figure_is_notable, text);
}

void tm_label_verdict_say_unconfirmed(const TmComparison *comparison, GString *text)
{
  g_autoptr(GString) sentences = g_string_new(NULL);
  say_labels(comparison, leans, sentences);
  if (sentences->len > 0)
    tm_say(text,
           _("Not confirmed: %s To confirm that, record each side again and compare all the runs "
             "at once."),
           sentences->str);
}
