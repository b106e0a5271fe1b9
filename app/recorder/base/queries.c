#include "recorder/base/queries.h"

#include "recorder/base/open-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/stack-walk.h"

/* Past either, a query only counts in its requests' totals. */
enum {
  MAX_STORED_PER_REQUEST = 10000,
  MAX_STORED = 20000000, /* in one process */
};

static bool are_watched;
static uint64_t n_stored, dropped, dropped_written;

void tm_queries_note_watched(void)
{
  are_watched = true;
}

bool tm_queries_are_watched(void)
{
  return are_watched;
}

void tm_query_begin(TmRubyThread *thread, const char *text, size_t length, TmLevel level)
{
  TmOpenQuery *query = &thread->fiber->query;
  bool is_inside = query->text && level < query->level &&
                   tm_level_runs(thread->context, query->level, query->name);
  if (is_inside)
    return;
  *query = (TmOpenQuery){0};
  if (!tm_request_is_open(thread))
    return;
  *query = (TmOpenQuery){tm_text_of_query(text, length), level, tm_level_name(level)};
  query->start = tm_now();
}

static void add_to_totals(const TmRubyThread *thread, uint64_t duration)
{
  for (const TmFiber *fiber = thread->fiber; fiber; fiber = fiber->owner) {
    for (uint32_t i = 0; i < fiber->n_requests; i++) {
      fiber->requests[i].n_queries++;
      fiber->requests[i].query_time += duration;
    }
  }
}

void tm_query_end(TmRubyThread *thread, TmLevel level)
{
  TmOpenQuery query = thread->fiber->query;
  if (!query.text || query.level != level)
    return;
  uint64_t duration = tm_now() - query.start;
  thread->fiber->query.text = NULL;
  tm_regions_settle(thread);
  TmOpenRequest *request = tm_open_request_innermost(thread);
  if (!request || query.start < request->start)
    return;

  bool is_kept = request->n_queries < MAX_STORED_PER_REQUEST &&
                 (n_stored < MAX_STORED || tm_recorder.control->is_endless);
  TmNodeId caller = is_kept ? tm_walk_whole_stack(thread, tm_tree_trigger_root()) : 0;
  tm_lock();
  add_to_totals(thread, duration);
  if (is_kept) {
    n_stored++;
    tm_tree_flush_nodes();
    uint32_t text = tm_text_number(query.text);
    uint32_t number = tm_open_request_number(request);
    TM_WRITE(TM_RECORD_QUERY, thread->number, query.start, text, caller, number, duration);
  } else {
    dropped++;
  }
  tm_unlock();
}

void tm_queries_flush_tally(void)
{
  tm_spool_write_tally(TM_NOTICE_QUERIES_DROPPED, dropped, &dropped_written);
}

void tm_queries_after_fork(void)
{
  n_stored = dropped = dropped_written = 0;
}

void tm_queries_stop(void)
{
  are_watched = false;
}
