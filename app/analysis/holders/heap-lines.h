/* The window's table of a heap: its lines as they are opened, searched and sorted. */
#pragma once

#include "analysis/holders/ranking.h"

typedef enum {
  TM_HEAP_BY_HOLDER, /* each opens into the lines that made its objects, or else their classes */
  TM_HEAP_BY_PATH,   /* the tree */
  TM_HEAP_BY_CLASS,
  TM_HEAP_BY_SITE,
  TM_N_HEAP_GROUPINGS,
} TmHeapGrouping;

const char *tm_heap_grouping_title(TmHeapGrouping grouping);

typedef enum {
  TM_HEAP_COLUMN_NAME,
  TM_HEAP_COLUMN_CLASS,
  TM_HEAP_COLUMN_GROWTH,
  TM_HEAP_COLUMN_BYTES,
  TM_HEAP_COLUMN_SHARE,   /* sorts in the ranking's own order */
  TM_HEAP_COLUMN_OBJECTS, /* in a comparison, their growth */
  TM_HEAP_COLUMN_RETAINED,
  TM_N_HEAP_COLUMNS,
} TmHeapColumn;

/* What it does not own belongs to the ranking. */
typedef struct {
  char *name;
  char *path;                                  /* of a holder or a branch; else NULL */
  char *key;                                   /* stands for it in any ranking */
  const char *class_name, *shared_with, *file; /* each may be NULL */
  guint32 line;
  TmHeapAmount amount, growth;
  double retained; /* NAN for classes and sites */
  double share;    /* of the heap, or in a comparison of what the outermost lines gained; or NAN */
  gboolean is_estimate;
  guint depth;
  gboolean can_open, is_open;
  guint32 source; /* private */
} TmHeapLine;

typedef struct {
  const TmHeapRanking *ranking;
  TmHeapGrouping grouping;
  GHashTable *open; /* a set of keys */
  const char
      *typed; /* keeps the outermost lines whose name or class contains it; not in the tree */
  TmHeapColumn order;
  gboolean reversed;
} TmHeapListQuery;

/* TmHeapLine. Unreferencing the array frees them. */
GArray *tm_heap_lines_new(const TmHeapListQuery *query);

char *tm_heap_line_cell(const TmHeapRanking *ranking, const TmHeapLine *line, TmHeapColumn column);

/* Its whole path or file, and what a reader of its figures must know. */
char *tm_heap_line_explain(const TmHeapLine *line);

/* The whole heap, in a sentence or two. */
char *tm_heap_ranking_sum_up(const TmHeapRanking *ranking);
