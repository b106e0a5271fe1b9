/* Sees the GVL change hands on Ruby 3.1, which announces nothing. A job of its own is kept queued,
 * and every thread but the holder is left a request to run it, which Ruby does as the thread wakes.
 *
 * These run on the thread that has the GVL, without the lock. */
#pragma once

#include "recorder/base/threads.h"

/* `taker` is NULL for a thread that is not recorded. */
typedef void TmHandOver(TmRubyThread *taker);

/* Has `hand_over` called from now on, if there are other threads. Returns false if one may have
 * passed unseen since the last call. */
bool tm_gvl_watch_keep(TmHandOver *hand_over);

/* The GVL has gone from `giver` to `taker`. Either may be NULL. */
void tm_gvl_watch_follow(const TmRubyThread *giver, TmRubyThread *taker);

/* The job leaves Ruby's queue when it next runs. */
void tm_gvl_watch_stop(void);
