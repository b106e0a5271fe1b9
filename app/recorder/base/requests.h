/* Web requests, jobs and their queries, for the source that finds them. They live on the fiber
 * that began them, so a fiber-based server keeps them apart.
 *
 * Call these from a hook on `thread`, the current one, without the lock. They allocate no Ruby
 * object, and copy the texts, which are UTF-8. A `level` is tm_event_level() of the call or return
 * of a method or block written in Ruby. What a stack overflow unwinds unannounced is ended later,
 * as unfinished. */
#pragma once

#include "format/states.h"
#include "recorder/base/threads.h"

/* What the finder may know of an open web request or job. */
typedef struct {
  TmRequestKind kind;
  TmLevel level;
  uint32_t note; /* the finder's own, such as how good its label is; 0 at first */
} TmFoundRequest;

/* `kind` is TM_REQUEST_WEB or TM_REQUEST_JOB. It nests in any request that is open. A web request's
 * `label` is provisional: it stays only if no other is given. */
void tm_request_begin(TmRubyThread *thread, TmRequestKind kind, const char *label, TmLevel level);

/* Gives the innermost web request or job a new label. Does nothing if there is none. */
void tm_request_name(TmRubyThread *thread, const char *label);

/* Ends the one that the running fiber began at `level`. Does nothing if there is none. */
void tm_request_end(TmRubyThread *thread, TmLevel level);

/* The innermost web request or job that the running code belongs to, or NULL. Valid until the next
 * call of any of these. */
TmFoundRequest *tm_request_innermost(TmRubyThread *thread);

/* Whether a query would be recorded now: a request of any kind, a Collect call included, is open
 * and counts. Ask before scrubbing a text. */
bool tm_request_is_open(TmRubyThread *thread);

/* Queries are being looked for in this process. Until then, requests' query time is unavailable. */
void tm_queries_note_watched(void);

/* `text` has no literals, and need not end with a zero byte. One of over 2,048 bytes loses its
 * middle. A query inside another, or outside every request, is ignored. The end takes the stack. */
void tm_query_begin(TmRubyThread *thread, const char *text, size_t length, TmLevel level);
void tm_query_end(TmRubyThread *thread, TmLevel level);

/* Until it is called with NULL, beginning, naming and asking for the innermost are about calls that
 * `fiber` was in before the session, on any thread. Such a request does not count. It keeps its
 * inner parts from passing for requests, and its label gives a state. */
void tm_requests_replay(TmFiber *fiber);

/* The rest is for the base. The first ends the running fiber's web requests and jobs whose frames
 * are gone, and returns whether there were any. The second ends all of a fiber's, with the lock. */
bool tm_requests_end_stale(TmRubyThread *thread);
void tm_requests_abandon(TmFiber *fiber);
