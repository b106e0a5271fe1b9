/* The lines of a table of methods, searched, sorted and, in a tree, opened as far as wanted. */
#pragma once

#include "analysis/profile/profile.h"

typedef enum {
  TM_LIST_FLAT,
  TM_LIST_TOP_DOWN,
  TM_LIST_INVERTED,
  TM_LIST_CALLERS,
  TM_LIST_CALLEES,
} TmListKind;

typedef enum {
  TM_BY_NAME,
  TM_BY_TOTAL,
  TM_BY_SELF,
  TM_BY_CALLS,
  TM_BY_ALLOCATIONS,
  TM_N_MEASURES
} TmMeasure;

/* A tree line that the user opened or closed. */
typedef struct {
  guint64 key;
  gboolean open;
} TmFold;

typedef struct {
  TmProfile *profile;
  TmListKind kind;
  guint32 row;        /* of the profile, whose callers or callees are listed */
  const char *search; /* from tm_search_prepare(); a tree keeps the ways to what is found */
  TmMeasure order;    /* largest first, or A to Z */
  gboolean reversed;
  const GArray *folds; /* TmFold, latest last; may be NULL */
} TmListQuery;

typedef struct {
  guint32 method;
  guint32 depth;
  guint64 key; /* the same for the same line of another profile of the session */
  TmFigures figures;
  gboolean can_open, is_open, is_found;
} TmLine;

typedef struct TmListing TmListing;

/* Keeps what it needs of the query. Fails only when cancelled. For one thread at a time. */
TmListing *tm_listing_new(const TmListQuery *query, TmProgress *progress, GError **error);
void tm_listing_free(TmListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmListing, tm_listing_free)

TmProfile *tm_listing_get_profile(const TmListing *listing);
guint tm_listing_length(const TmListing *listing);
TmLine tm_listing_line(const TmListing *listing, guint position);

/* These return a position, or TM_NONE. */
guint32 tm_listing_find(const TmListing *listing, guint64 key);
guint32 tm_listing_parent(const TmListing *listing, guint position);

/* Of the lines that the search found: how many there are, and how many lie before `position`. */
guint tm_listing_count_found(const TmListing *listing);
guint tm_listing_count_found_before(const TmListing *listing, guint position);
/* The position of one of them, counted from 0. */
guint tm_listing_nth_found(const TmListing *listing, guint n);

void tm_listing_set_open(TmListing *listing, guint position, gboolean open);

/* Of a line that can open. A slow one is better opened by a fold in a new listing, on a worker. */
gboolean tm_listing_is_quick_to_open(const TmListing *listing, guint position);

/* The figure that a column shows. Allocations include those of callees in all but the flat list. */
double tm_measure_of(const TmFigures *figures, TmMeasure measure, TmListKind kind);
