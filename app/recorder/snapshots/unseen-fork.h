/* Starts a snapshot's child so that the program cannot tell: it gets no SIGCHLD, no wait of its own
 * finds a child, and no fork handler runs, whether Ruby's, a library's or the recorder's.
 *
 * A go-between, which shares the program's memory and has no exit signal, closes its copies of the
 * descriptors, creates the heap file, forks the child and ends. So the child is an orphan. Where
 * the orphan would go to the program itself, as to a container's first process, the child is kept
 * instead: it is the process's own, but without an exit signal, which hides it as well. */
#pragma once

#include "recorder/snapshots/child.h"

/* Tells all recorded processes if this one takes in orphans. */
void tm_unseen_note_reaper(void);

/* These need the lock. The first returns an errno value. `thread` is NULL for the calling one. */
int tm_unseen_fork(uint64_t time, const TmStandIn *thread, bool is_last, uint64_t room);
bool tm_unseen_reap(void);   /* returns whether no kept child is left */
void tm_unseen_forget(void); /* in a forked child of the program's */

/* At exit, without the lock: a kept child must not outlive the process. */
void tm_unseen_wait(void);
