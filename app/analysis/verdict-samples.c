/* Judges GC from a sampler that counts its samples in GC, but keeps no record of single ones. */
#include "analysis/common.h"
#include "analysis/profile/sampling-error.h"
#include "analysis/verdict-private.h"

#include <glib/gi18n.h>

#define MIN_SAMPLES 20

typedef struct {
  double all, in_gc;
} Count;

static gboolean is_in_gc(const TmSession *session, guint32 node)
{
  const TmStackTable *stacks = &session->stacks;
  while (node != TM_NONE &&
         tm_node_method(session, tm_stack_table_node(stacks, node)) != TM_METHOD_GC)
    node = tm_stack_table_node(stacks, node)->parent;
  return node != TM_NONE;
}

static Count count_in_range(const TmSession *session, const TmScope *scope)
{
  Count count = {0};
  for (guint i = 0; i < session->samples->len; i++) {
    const TmSample *sample = &g_array_index(session->samples, TmSample, i);
    if (sample->start >= scope->from && sample->start <= scope->to) {
      count.all++;
      count.in_gc += is_in_gc(session, sample->node);
    }
  }
  return count;
}

TmVerdict tm_judge_samples(const TmSession *session, const TmScope *scope)
{
  Count count = tm_scope_has_range(scope) && session->samples->len > 0
                    ? count_in_range(session, scope)
                    : (Count){session->n_samples, session->n_in_gc};
  if (count.all < MIN_SAMPLES)
    return tm_verdict_unknown(_("So few samples say little about GC’s share."));
  if (session->n_in_gc == 0)
    return tm_verdict_unknown(_("No sample fell in GC: either it hardly ran, or stackprof was run "
                                "with ignore_gc."));

  g_autoptr(TmWords) words = tm_words_new();
  double share = count.in_gc / count.all;
  double error = tm_sampling_error(count.in_gc, 1, count.all) / count.all;
  const char *evidence = tm_words_take(
      words,
      g_strdup_printf(_("GC ran in %s of the %s samples, with a sampling error of %s. The "
                        "profile does not say how long single GCs took, or why they ran."),
                      tm_words_share(words, share), tm_words_value(words, count.all, TM_UNIT_COUNT),
                      tm_words_share(words, error)));
  TmBlame blame = tm_blame_for_share(share);
  if (blame == TM_BLAME_NOT_GC && share + error >= TM_NOTABLE_SHARE)
    return tm_verdict_unknown(evidence);
  return tm_verdict_make(blame, g_strdup(tm_title_for_run(blame)), "%s", evidence);
}
