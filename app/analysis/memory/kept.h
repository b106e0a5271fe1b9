/* Judges whether the objects that a process keeps add up to ever more bytes, by its sampled objects
 * and the sizes of its heap snapshots. Garbage counts in neither. */
#pragma once

#include "analysis/memory/course.h"

typedef struct {
  TmRise rise;       /* TM_RISE_UNSEEN where neither source tells. A sampled one's values are only
                      * those of the lines that rise */
  double error;      /* of its gain: the half-width of a 95% interval */
  guint32 line;      /* whose objects rise most steadily, in TmSession.locations; or TM_NONE */
  gboolean sees_all; /* so it can rule out a leak of objects, as well as find one */
  gboolean let_go_at_end; /* the last heap snapshot came after the holder had ended */
  double held_until;      /* then: the time of the last census before that */
  gboolean is_of_lasting; /* the rise is in the objects that last to the end, beneath others */
  /* TmPoint: the bytes of all kept objects, by the better source. NULL if there is none. */
  GArray *sizes;
  gboolean sizes_are_exact;
} TmKept;

typedef struct TmKeptJudge TmKeptJudge;

/* Borrows the session. */
TmKeptJudge *tm_kept_judge_new(const TmSession *session);
void tm_kept_judge_free(TmKeptJudge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmKeptJudge, tm_kept_judge_free)

/* `window` is a part of the process's life. */
TmKept tm_kept_judge(const TmKeptJudge *judge, const TmCourse *course, TmInterval window);
void tm_kept_clear(TmKept *kept);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmKept, tm_kept_clear)
