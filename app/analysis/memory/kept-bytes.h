/* The bytes that some sampled objects stand for over time, without garbage. An object counts from
 * its birth if the next census found it alive, so a series is finer than the censuses are. */
#pragma once

#include "analysis/lives.h"
#include "analysis/objects/census.h"

/* A process's sampled objects that one line made, and that a census counted or none has seen. */
typedef struct {
  guint32 line; /* in TmSession.locations, or TM_NONE */
  GArray *rows; /* guint32, in TmSession.object_samples */
} TmLineObjects;

typedef struct {
  const TmSession *session;
  GPtrArray *censuses;                 /* as from tm_censuses_new() */
  GPtrArray *lines;                    /* for each process, a GPtrArray of TmLineObjects */
  guint32 *first_resize, *next_resize; /* rows of TmSession.object_resizes, by object and by row */
} TmKeptObjects;

/* Borrows the session. */
TmKeptObjects *tm_kept_objects_new(const TmSession *session);
void tm_kept_objects_free(TmKeptObjects *objects);

typedef struct {
  double time;
  double bytes, variance;
  gboolean lasts; /* its object is still kept at the end */
  gboolean is_resize;
} TmKeptChange;

/* Whether the process's last heap snapshot is of that time, and was taken as it ended. */
gboolean tm_ends_with_snapshot(const TmSession *session, guint32 process, double time);

/* If most of a line's objects went only as the program ended, as a thread's go with the thread: how
 * many censuses came after that. Else 0. */
guint tm_kept_objects_find_letting_go(const TmKeptObjects *objects, const TmLife *life,
                                      const TmLineObjects *line);

/* Appends a line's TmKeptChanges, in no order. The last `let_go` censuses are disregarded. */
void tm_kept_objects_add_changes(const TmKeptObjects *objects, const TmLife *life,
                                 const TmLineObjects *line, guint let_go, GArray *changes);

/* Sorts `changes`, and sums them up as TmPoint over all of `span`. */
GArray *tm_kept_changes_sum_up(GArray *changes, TmInterval span);

/* Of the gain from `from` to `to`: the half-width of a 95% interval. */
double tm_kept_changes_error(const GArray *changes, double from, double to);
