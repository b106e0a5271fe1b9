#include "analysis/latency/wording.h"

#include "analysis/common.h"
#include "analysis/latency/holders.h"
#include "analysis/latency/own-lines.h"

#include <glib/gi18n.h>

/* Parts of the delay, or of a state's part in it. */
#define MOST 0.5
#define STANDS_OUT 0.25
#define WORTH_MENTION 0.2
/* Of a slow request's time. */
#define MIN_USUAL 0.04

char *tm_name_callee(const TmSession *session, const TmPlace *place)
{
  const char *callee =
      place->callee == TM_NONE ? NULL : tm_session_method(session, place->callee)->name;
  const char *leaf = place->leaf == TM_NONE ? NULL : tm_session_method(session, place->leaf)->name;
  if (callee && leaf && place->callee != place->leaf)
    return g_strdup_printf("%s → %s", callee, leaf);
  return g_strdup(callee ? callee : leaf);
}

char *tm_shorten_query(const TmSession *session, guint32 label, glong width)
{
  const char *text = tm_string_table_text(&session->strings, label);
  glong length = g_utf8_strlen(text, -1);
  if (length <= width)
    return g_strdup(text);
  /* A long list of columns says less than the table and the conditions after it. */
  const char *from = strstr(text, " FROM ");
  glong head = width / 4;
  glong rest = from ? MAX(g_utf8_pointer_to_offset(text, from), head) : head;
  if (length - rest < width - head)
    rest = length - (width - head);
  g_autofree char *start = g_utf8_substring(text, 0, head);
  g_autofree char *end = g_utf8_substring(text, rest, rest + width - head);
  return g_strconcat(start, rest > head ? "…" : "", end, rest + width - head < length ? "…" : "",
                     NULL);
}

static const char *name_place(const TmSession *session, const TmPlace *place, TmWords *words)
{
  const char *line = tm_words_take(words, tm_name_line(session, place->location));
  const char *callee = tm_words_take(words, tm_name_callee(session, place));
  return callee ? tm_words_take(words, g_strdup_printf(_("%s, called from %s"), callee, line))
                : line;
}

static double excess_in(const TmRequestGroup *group, TmThreadState state)
{
  return tm_request_group_excess(group, group->slowest.seconds[state],
                                 group->median.seconds[state]);
}

/* Stacks do not tell time without a processor apart, so a line can seem to have more than its
 * state. */
static double excess_at(const TmRequestGroup *group, const TmPlace *place)
{
  return fmin(place->excess, excess_in(group, place->state));
}

/* A query's time includes waits for the GVL and for GC, which are not the query's doing. */
static gboolean blames_queries(const TmContrast *contrast)
{
  const TmRequestGroup *group = contrast->group;
  double excess =
      tm_request_group_excess(group, group->slowest.query_time, group->median.query_time);
  gboolean may_be_query =
      group->cause == TM_THREAD_BLOCKED || group->cause == TM_THREAD_RUNNING ||
      (group->cause == TM_THREAD_WAITING && !(tm_holders_seen_share(contrast->holders) >= MOST));
  return may_be_query && excess >= MOST * tm_request_group_delay(group);
}

static char *title_for_tail(const TmContrast *contrast)
{
  TmThreadState cause = contrast->group->cause;
  return g_strdup_printf(
      blames_queries(contrast) ? _("The slow requests in %s spend longer in queries")
      : tm_contrast_blames_fibers(contrast)
          ? _("The slow requests in %s wait while other fibers run")
      : cause == TM_THREAD_RUNNING     ? _("The slow requests in %s run more code")
      : cause == TM_THREAD_GC          ? _("GC is the cause of the slow requests in %s")
      : cause == TM_THREAD_GVL         ? _("The slow requests in %s wait for the GVL")
      : cause == TM_THREAD_BLOCKED     ? _("The slow requests in %s are blocked in a call")
      : cause == TM_THREAD_WAITING     ? _("The slow requests in %s spend longer waiting")
      : cause == TM_THREAD_DESCHEDULED ? _("The slow requests in %s lack a processor")
                                       : _("The cause of the slow requests in %s is unknown"),
      contrast->group->name);
}

static char *title_for_all(const TmContrast *contrast)
{
  TmThreadState cause = contrast->group->cause;
  return g_strdup_printf(blames_queries(contrast)     ? _("The main cost of %s is its queries")
                         : cause == TM_THREAD_RUNNING ? _("The main cost of %s is running code")
                         : cause == TM_THREAD_GC      ? _("GC is a main cost of %s")
                         : cause == TM_THREAD_GVL ? _("The main cost of %s is waiting for the GVL")
                         : cause == TM_THREAD_BLOCKED ? _("The main cost of %s is blocking calls")
                         : cause == TM_THREAD_WAITING ? _("The main cost of %s is waiting")
                         : cause == TM_THREAD_DESCHEDULED
                             ? _("The main cost of %s is the lack of a processor")
                             : _("The main cost of %s is unknown"),
                         contrast->group->name);
}

static void say_states(const TmRequestGroup *group, GString *text, TmWords *words)
{
  double excess[TM_N_THREAD_STATES];
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    excess[state] = excess_in(group, state);
  const char *shares = tm_words_take(words, tm_word_shares(excess));
  const char *slowest = tm_words_time(words, group->slowest.latency);
  const char *median = tm_words_time(words, group->median.latency);
  if (group->has_tail)
    tm_say(text,
           ngettext("The %s slowest request took %s, against %s for a median one. The delay: %s.",
                    "The %s slowest requests took %s on average, against %s for a median one. The "
                    "delay: %s.",
                    group->slowest.count),
           tm_words_count(words, group->slowest.count), slowest, median, shares);
  else if (group->rows->len < TM_MIN_FOR_TAIL)
    tm_say(text, _("There are too few requests to tell spikes. The slowest took %s: %s."), slowest,
           shares);
  else
    tm_say(text,
           _("There are no clear spikes: a median request took %s, and the slowest %s on average. "
             "Their time: %s."),
           median, slowest, shares);
}

/* Returns the query's line. */
static guint32 say_query(const TmContrast *contrast, GString *text, TmWords *words)
{
  const TmSession *session = contrast->groups->session;
  const TmRequestGroup *group = contrast->group;
  const TmQueryCost *top = (TmQueryCost *)contrast->queries->data;
  if (contrast->queries->len == 0 || top->excess < STANDS_OUT * tm_request_group_delay(group)) {
    if (blames_queries(contrast))
      tm_say(text, _("Queries took %s on average, but no one query stands out."),
             tm_words_time(words, group->slowest.query_time));
    return TM_NONE;
  }
  const char *query = tm_words_take(words, tm_shorten_query(session, top->label, TM_QUERY_WIDTH));
  const char *count = tm_words_take(words, tm_format_mean_count(top->slowest_count));
  if (group->has_tail)
    tm_say(text, _("The query “%s” took %s on average (count: %s), against %s (count: %s)."), query,
           tm_words_time(words, top->slowest), count, tm_words_time(words, top->median),
           tm_words_take(words, tm_format_mean_count(top->median_count)));
  else
    tm_say(text, _("The query “%s” took %s on average (count: %s)."), query,
           tm_words_time(words, top->slowest), count);
  if (top->location != TM_NONE)
    tm_say(text, _("It is made in %s."),
           tm_words_take(words, tm_name_line(session, top->location)));
  return top->location;
}

static const TmPlace *top_place(const TmContrast *contrast)
{
  for (guint i = 0; i < contrast->places->len; i++)
    if (g_array_index(contrast->places, TmPlace, i).state == contrast->group->cause)
      return &g_array_index(contrast->places, TmPlace, i);
  return NULL;
}

/* In the figures of the line's row in the table. */
static void say_time_at(const TmContrast *contrast, const TmPlace *place, GString *text,
                        TmWords *words)
{
  const TmRequestGroup *group = contrast->group;
  const char *name = name_place(contrast->groups->session, place, words);
  const char *time = tm_words_time(words, place->slowest);
  if (group->has_tail)
    tm_say(text, _("On average they spent %s in %s, where a median one spent %s."), time, name,
           tm_words_time(words, place->median));
  else
    tm_say(text, _("On average they spent %s in %s."), time, name);
  if (place->state == TM_THREAD_RUNNING &&
      tm_request_share(&group->slowest, TM_THREAD_DESCHEDULED) >= WORTH_MENTION / 2)
    tm_say(text, "%s", _("A line’s running time includes the time that it was descheduled."));
}

/* Returns the line that was named, here or as `named`. */
static guint32 say_place(const TmContrast *contrast, guint32 named, GString *text, TmWords *words)
{
  const TmRequestGroup *group = contrast->group;
  const TmPlace *top = top_place(contrast);
  if (!top || top->location == named)
    return named;
  if (top->excess < STANDS_OUT * excess_in(group, group->cause)) {
    if (named != TM_NONE)
      return top->location;
    tm_say(text, "%s", _("That is spread over many lines."));
  }
  say_time_at(contrast, top, text, words);
  return top->location;
}

static void say_holder(const TmContrast *contrast, GString *text, TmWords *words)
{
  double seen = tm_holders_seen_share(contrast->holders);
  if (!(seen >= WORTH_MENTION))
    return;
  const TmGvlHolder *chief = tm_holders_chief(contrast->holders);
  const char *name = tm_words_take(words, tm_name_holder(contrast->groups->session, chief));
  if (contrast->group->cause == TM_THREAD_GVL)
    tm_say(text, _("For %s of that wait, the GVL was held by %s."),
           tm_words_share(words, chief->seconds / contrast->holders->waited), name);
  else
    tm_say(text,
           _("Other threads ran Ruby for %s of the waiting, above all %s, so up to that much may "
             "be a wait for the GVL."),
           tm_words_share(words, seen), name);
}

static void say_fibers(const TmContrast *contrast, GString *text, TmWords *words)
{
  double busy = tm_holders_seen_share(contrast->fibers);
  if (!(busy >= WORTH_MENTION))
    return;
  const TmGvlHolder *chief = tm_holders_chief(contrast->fibers);
  tm_say(text,
         _("For %s of their wait, their own thread was busy with other fibers, above all %s. A "
           "suspended fiber cannot go on until the running one yields."),
         tm_words_share(words, busy),
         tm_words_take(words, tm_name_holder(contrast->groups->session, chief)));
}

/* Where waiting does not split, it includes the waits for other threads' GCs. */
static void say_stalls(const TmContrast *contrast, GString *text, TmWords *words)
{
  const TmRequestGroups *groups = contrast->groups;
  const TmRequestMean *slowest = &contrast->group->slowest;
  TmRequestMean by_stalls =
      tm_request_mean(groups->session, groups->stops, TM_DETAIL_GC,
                      (guint32 *)contrast->group->slowest_rows->data, slowest->count);
  double share = tm_ratio(by_stalls.seconds[TM_THREAD_GC] - slowest->seconds[TM_THREAD_GC],
                          slowest->seconds[TM_THREAD_WAITING]);
  if (share >= WORTH_MENTION)
    tm_say(text, _("Other threads’ GCs stalled the process for %s of the waiting."),
           tm_words_share(words, fmin(share, 1)));
}

/* Returns the line that it blames, if any. */
static guint32 say_cause(const TmContrast *contrast, GString *text, TmWords *words)
{
  const TmRequestGroup *group = contrast->group;
  guint32 named = TM_NONE;
  if (group->cause == TM_THREAD_RUNNING || group->cause == TM_THREAD_BLOCKED ||
      group->cause == TM_THREAD_WAITING)
    named = say_place(contrast, say_query(contrast, text, words), text, words);
  say_fibers(contrast, text, words);
  if (group->cause == TM_THREAD_GVL || group->cause == TM_THREAD_WAITING)
    say_holder(contrast, text, words);
  if (group->cause == TM_THREAD_WAITING)
    say_stalls(contrast, text, words);
  if (group->cause == TM_THREAD_DESCHEDULED)
    tm_say(text, "%s", _("Other processes, or a CPU limit, kept them from running."));
  if (group->cause == TM_THREAD_GC && group->has_tail &&
      group->slowest.allocations > 2 * group->median.allocations + 1000)
    tm_say(text, _("They also made %s objects on average, against %s."),
           tm_words_count(words, round(group->slowest.allocations)),
           tm_words_count(words, round(group->median.allocations)));
  return named;
}

/* On a busy server, queueing can outweigh a slow call. Returns the line, or else `named`. */
static guint32 say_other_wait(const TmContrast *contrast, guint32 named, GString *text,
                              TmWords *words)
{
  for (guint i = 0; named == TM_NONE && i < contrast->places->len; i++) {
    const TmPlace *place = &g_array_index(contrast->places, TmPlace, i);
    if ((place->state != TM_THREAD_BLOCKED && place->state != TM_THREAD_WAITING) ||
        excess_at(contrast->group, place) <
            WORTH_MENTION / 2 * tm_request_group_delay(contrast->group))
      continue;
    say_time_at(contrast, place, text, words);
    return place->location;
  }
  return named;
}

/* What slows every request alike sets none apart, and may still be the thing to mend. */
static void say_usual(const TmContrast *contrast, guint32 named, GString *text, TmWords *words)
{
  const TmPlace *usual = &contrast->usual;
  if (usual->location == TM_NONE || usual->location == named ||
      usual->median < MIN_USUAL * contrast->group->slowest.latency)
    return;
  tm_say(text, _("Even a median request spends %s in %s."), tm_words_time(words, usual->median),
         name_place(contrast->groups->session, usual, words));
}

static void say_warm_up(const TmContrast *contrast, GString *text, TmWords *words)
{
  const TmRequestMean *warm_up = &contrast->group->warm_up;
  if (warm_up->count == 0 || warm_up->latency < contrast->group->slowest.latency)
    return;
  tm_say(text,
         warm_up->count == 1 ? _("The first request took %s. That is warm-up, such as loading "
                                 "code, and is left out of the slowest.")
                             : _("The first requests took %s on average. That is warm-up, such as "
                                 "loading code, and is left out of the slowest."),
         tm_words_time(words, warm_up->latency));
}

char *tm_word_extra_queries(const TmRequestGroup *group)
{
  if (!tm_slowest_make_more_queries(group))
    return NULL;
  g_autofree char *slowest = tm_format_mean_count(group->slowest.queries);
  g_autofree char *median = tm_format_mean_count(group->median.queries);
  return g_strdup_printf(_("The slowest made %s queries on average, against %s."), slowest, median);
}

void tm_contrast_judge(TmContrast *contrast)
{
  const TmRequestGroup *group = contrast->group;
  g_autoptr(TmWords) words = tm_words_new();
  GString *text = g_string_new(NULL);
  if (group->dropped) {
    tm_say(text, "%s", _("Its calls were too many to keep them all."));
  } else {
    say_states(group, text, words);
    g_autofree char *queries = tm_word_extra_queries(group);
    if (queries)
      tm_say(text, "%s", queries);
    guint32 named = say_cause(contrast, text, words);
    say_usual(contrast, say_other_wait(contrast, named, text, words), text, words);
    say_warm_up(contrast, text, words);
  }
  contrast->title = group->has_tail ? title_for_tail(contrast) : title_for_all(contrast);
  contrast->text = g_string_free(text, FALSE);
}
