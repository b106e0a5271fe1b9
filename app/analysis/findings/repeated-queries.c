/* The same query, made many times in one request. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"
#include "analysis/latency/own-lines.h"
#include "analysis/latency/repeats.h"
#include "analysis/latency/wording.h"

#include <glib/gi18n.h>

#define MAX_NAMED 4
#define QUERY_WIDTH 110
/* Of a label's time. */
#define MIN_EXPLAINED 0.1

static void say_repeat(const TmSession *session, const TmQueryRepeat *repeat, GString *text)
{
  g_autoptr(TmWords) words = tm_words_new();
  tm_say(text, _("%s makes the query “%s” %s times a request, for %s of its %s."),
         repeat->group->name,
         tm_words_take(words, tm_shorten_query(session, repeat->query, QUERY_WIDTH)),
         tm_words_count(words, round(repeat->count)), tm_words_time(words, repeat->seconds),
         tm_words_time(words, repeat->latency));
  if (repeat->n_requests + repeat->group->warm_up.count < repeat->group->rows->len)
    tm_say(text, _("That goes for %s of its requests."),
           tm_words_share(words, (double)repeat->n_requests / repeat->group->rows->len));
  if (repeat->location != TM_NONE)
    tm_say(text, _("It is made in %s."),
           tm_words_take(words, tm_name_line(session, repeat->location)));
}

/* A query's own time is the lesser part of its cost, so the counts tell more. */
static gboolean explains_group(const TmQueryRepeat *repeat)
{
  const TmRequestGroup *group = repeat->group;
  if (group->has_tail)
    return tm_slowest_make_more_queries(group);
  return repeat->seconds * repeat->n_requests >= MIN_EXPLAINED * group->latency.total;
}

gboolean tm_find_repeated_queries(TmAnalysis *analysis, TmProgress *progress, GError **error)
{
  g_autoptr(GArray) found = tm_find_query_repeats(analysis->groups, progress, error);
  if (!found || found->len == 0)
    return found != NULL;
  const TmQueryRepeat *repeats = (TmQueryRepeat *)found->data;
  TmFinding *finding =
      tm_finding_add(analysis, "repeated-queries", _("Requests repeat the same query"),
                     TM_WEIGHTLESS(repeats->worst.start, repeats->worst.end));
  finding->evidence = TM_EVIDENCE_SLOW_CALLS;
  finding->label = repeats->group->name;
  finding->rank = 0;
  for (guint i = 0; i < found->len; i++) {
    finding->rank += repeats[i].seconds * repeats[i].n_requests;
    tm_finding_place(analysis, finding, explains_group(&repeats[i]) ? repeats[i].group : NULL);
    if (i < MAX_NAMED)
      say_repeat(analysis->session, &repeats[i], finding->text);
  }
  if (found->len > MAX_NAMED) {
    guint more = found->len - MAX_NAMED;
    g_autofree char *count = tm_format_value(more, TM_UNIT_COUNT);
    tm_say(finding->text,
           ngettext("%s more repeat costs less.", "%s more repeats cost less.", more), count);
  }
  tm_say(finding->text, "%s",
         _("This is the N+1 pattern. Handle all the rows in one query: in Active Record, with "
           "includes or preload, where with a list of ids, or insert_all."));
  return TRUE;
}
