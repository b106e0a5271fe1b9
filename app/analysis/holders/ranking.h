/* A heap's holders, classes and sites in order of bytes, or of growth since an earlier heap. */
#pragma once

#include "analysis/holders/holders.h"

typedef struct {
  double objects, bytes;
} TmHeapAmount;

/* The objects of one class, or of one class from one line. Texts belong to the ranking. */
typedef struct {
  const char *class_name;
  const char *file; /* NULL in a list of classes */
  guint32 line;
  TmHeapAmount amount;
  TmHeapAmount growth; /* NAN without an earlier heap, here and below */
} TmHeapPart;

enum {
  TM_HOLDER_MAX_PARTS = 5
};

/* A place where objects gather. No object counts for two holders, so one whose path continues
 * another's is left out of that one's figures. */
typedef struct {
  char *path; /* such as "Audit::RECENT[…].@payload"; from a dump, "PageCache → Hash → String" */
  TmHeapAmount amount, growth;
  double retained;   /* of its bytes, those that are reached only through one object at the path */
  char *shared_with; /* another holder's path, if that leads to much of the rest too; else NULL */
  gboolean is_internal; /* its path starts at one of Ruby's own roots, or at none */
  GArray *classes;      /* TmHeapPart: the main ones, in the ranking's order */
  GArray *sites;        /* likewise; empty where the heap tells of none */
  guint32 branch;       /* its place in the tree; see branches.h */
} TmHolder;

/* With an earlier heap, the lists are in order of growth in bytes, and `holders` has only those
 * that grew. It never changes, so any thread may read it. */
typedef struct {
  gboolean is_comparison;
  TmHeapAmount amount, growth; /* of the whole heap */
  GArray *holders;             /* TmHolder; at most a few hundred */
  GArray *classes;             /* TmHeapPart */
  GArray *sites;               /* TmHeapPart */
  gboolean sites_are_sampled;  /* so their figures are estimates; a dump's are exact */

  struct TmRankingDetail *detail; /* private */
} TmHeapRanking;

/* `earlier` may be NULL. The two are matched by paths and names, so they need not be of one
 * process. It keeps both. Fails only when cancelled. */
TmHeapRanking *tm_heap_ranking_new(TmHolders *holders, TmHolders *earlier, TmProgress *progress,
                                   GError **error);
void tm_heap_ranking_free(TmHeapRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmHeapRanking, tm_heap_ranking_free)

/* The holder with most bytes, or most growth, of the objects made at a line; NULL if no listed one
 * has any. A NULL `class_name` stands for all. `file` is as in TmMethod or TmHeapSite. */
const TmHolder *tm_heap_ranking_holder_of(const TmHeapRanking *ranking, const char *file,
                                          guint32 line, const char *class_name);

typedef enum {
  TM_HELD_ITSELF, /* at the holder's own path */
  TM_HELD_ENTRY,  /* an element or value of that */
  TM_HELD_DEEPER,
} TmHeldPlace;

/* A sampled object that a listed holder has in the later heap. */
typedef struct {
  guint holder; /* its place in the ranking */
  guint32 row;  /* in the object_samples of the session that the heap was analysed with */
  TmHeldPlace place;
} TmHolderSample;

GArray *tm_heap_ranking_list_samples(const TmHeapRanking *ranking);

static inline const TmHolder *tm_heap_ranking_holder(const TmHeapRanking *ranking, guint index)
{
  return &g_array_index(ranking->holders, TmHolder, index);
}

static inline const TmHeapPart *tm_heap_part_at(const GArray *parts, guint index)
{
  return &g_array_index(parts, TmHeapPart, index);
}
