/* What the views rely on in a session, whatever bytes it came from. */
#include "fuzz.h"

static void check_text(const char *text)
{
  g_assert_true(text && g_utf8_validate(text, -1, NULL));
}

static void check_collections(const TmSession *session)
{
  const TmGcTable *gcs = &session->gcs;
  double previous = -INFINITY;
  for (guint32 row = 0; row < gcs->length; row++) {
    const TmGc *gc = &gcs->rows[row];
    g_assert_cmpuint(gc->process, <, session->processes->len);
    g_assert_true(gc->thread == TM_NONE || gc->thread < session->threads->len);
    g_assert_true(gc->trigger == TM_NONE || gc->trigger < session->triggers.nodes->len);
    g_assert_cmpuint((guint64)gc->first_stall + gc->n_stalls, <=, session->stalls->len);
    g_assert_cmpuint(MAX(gc->gc_by, gc->major_by), <, gcs->causes->len);
    g_assert_cmpfloat(tm_gc_table_get(gcs, row, TM_GC_START), >=, previous);
    previous = tm_gc_table_get(gcs, row, TM_GC_START);
    for (int field = 0; field < TM_GC_N_FIELDS; field++)
      g_assert_false(isinf(tm_gc_table_get(gcs, row, field)));
  }
}

static void check_stacks(const TmSession *session, const TmStackTable *stacks)
{
  for (guint32 i = 0; i < stacks->nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(stacks, i);
    g_assert_true(node->parent == TM_NONE || node->parent < i);
    g_assert_cmpuint(node->method, <, session->methods->len);
    g_assert_true(isfinite(node->self) && isfinite(node->allocations));
  }
}

static void check_samples(const TmSession *session, const GArray *samples)
{
  for (guint i = 0; i < samples->len; i++) {
    const TmSample *sample = &g_array_index(samples, TmSample, i);
    g_assert_cmpuint(sample->node, <, session->stacks.nodes->len);
    g_assert_true(isfinite(sample->start) && isfinite(sample->weight));
  }
}

static void check_thread(const TmSession *session, const TmThread *thread)
{
  check_text(thread->name);
  g_assert_cmpuint(thread->process, <, session->processes->len);
  for (guint i = 0; thread->pairs && i < thread->pairs->len; i++) {
    const TmPair *pair = &g_array_index(thread->pairs, TmPair, i);
    g_assert_cmpuint(pair->method, <, session->methods->len);
    g_assert_true(pair->caller == TM_NONE || pair->caller < session->methods->len);
  }
}

static void check_session(const TmSession *session)
{
  check_text(session->format);
  g_assert_true(isfinite(session->start) && isfinite(session->end));
  check_collections(session);
  check_stacks(session, &session->stacks);
  check_stacks(session, &session->triggers);
  check_samples(session, session->samples);
  check_samples(session, session->allocation_samples);
  for (guint i = 0; i < session->warnings->len; i++)
    check_text(session->warnings->pdata[i]);
  for (guint i = 0; i < session->methods->len; i++)
    check_text(tm_session_method(session, i)->name);
  for (guint i = 0; i < session->threads->len; i++)
    check_thread(session, tm_session_thread(session, i));
  for (guint i = 0; i < session->calls->len; i++) {
    const TmCall *call = &g_array_index(session->calls, TmCall, i);
    g_assert_cmpuint(call->collector, <, session->collector_results->len);
    g_assert_cmpuint(call->thread, <, session->threads->len);
  }
}

void check_result(TmSession *session, GError *error)
{
  g_assert_true(!session != !error);
  if (session) {
    check_session(session);
    tm_session_unref(session);
  } else {
    check_text(error->message);
    g_error_free(error);
  }
}
