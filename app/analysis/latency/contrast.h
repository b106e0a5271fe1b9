/* What sets a group's slowest requests apart from its median ones: lines, queries and other
 * threads. Without a tail, it is where the slowest ones' time goes. Every time and count here is
 * for one request, on average. */
#pragma once

#include "analysis/latency/groups.h"
#include "analysis/profile/gvl-holders.h"

/* The time under one line of the program's own code, in one state. */
typedef struct {
  guint32 location; /* that line, in TmSession.locations; the innermost frame if none is its own */
  guint32 callee;   /* the library method that the line mostly calls, or TM_NONE */
  guint32 leaf;     /* the innermost method that has most of the time beneath that, or TM_NONE */
  TmThreadState state;
  double slowest, median;
  double excess, error; /* as tm_request_group_excess(), and its sampling error */
} TmPlace;

typedef struct {
  guint32 label;    /* its text, in TmSession.strings */
  guint32 location; /* the program's own line that made most of its time, or TM_NONE */
  double slowest_count, median_count;
  double slowest, median, excess;
} TmQueryCost;

typedef struct {
  TmRequestGroups *groups;     /* a reference */
  const TmRequestGroup *group; /* one of those */
  gboolean has_samples;
  GArray *places;  /* TmPlace, the greatest few by excess, where that is above its error */
  TmPlace usual;   /* one that takes much of a median request too, or else at TM_NONE */
  GArray *queries; /* TmQueryCost, the greatest few by excess, where that is above 0 */
  /* As tm_group_find_holders() for the slowest requests. NULL where that wait hardly matters, and
   * from tm_contrasts_new() for the lesser groups of a large session. */
  TmGvlHolders *holders;
  /* As tm_find_other_fibers() for the slowest, and NULL likewise or where none ran. */
  TmGvlHolders *fibers;
  /* Where waiting does not split: the part of the slowest and median requests' time in which they
   * waited in the middle of Ruby code, and so for the GVL. */
  double preempted;
  double unlabelled;  /* tm_unlabelled_share() of the slowest; 0 for the least of many groups */
  char *title, *text; /* the verdict: the cause in one sentence, and its evidence */
} TmContrast;

/* Fails only when cancelled. Walks all the session's samples and queries. */
TmContrast *tm_contrast_new(TmRequestGroups *groups, const TmRequestGroup *group,
                            TmProgress *progress, GError **error);
void tm_contrast_free(TmContrast *contrast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmContrast, tm_contrast_free)

/* A TmContrast for each group, in their order, at little more than the cost of one. */
GPtrArray *tm_contrasts_new(TmRequestGroups *groups, TmProgress *progress, GError **error);
