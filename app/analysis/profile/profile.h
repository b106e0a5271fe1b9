/* Figures for each method and each pair of caller and callee, in one thread or several merged.
 * Under recursion no moment counts twice: self times add up to the profile's total, and a
 * method's total is the time for which it was on the stack at all. */
#pragma once

#include "analysis/profile/call-tree.h"

typedef struct {
  guint32 method; /* in TmSession.methods */
  TmFigures figures;
  guint32 first_caller, n_callers; /* in TmProfile.callers */
  guint32 first_callee, n_callees; /* in TmProfile.edges */
} TmProfileRow;

typedef struct {
  guint32 caller, callee; /* in TmProfile.rows */
  /* The callee's. A method's callers add up to its own figures, because everything but the count
   * goes to the edge that entered it first, and nothing to one that enters it again. */
  TmFigures figures;
  /* The callee's too, but with the time for which this very edge was on the stack. */
  TmFigures on_stack;
} TmEdge;

typedef struct {
  TmStackView *view; /* with the session, the notes, and which figures are available */
  guint32 thread;    /* in TmSession.threads; TM_NONE when merged */
  double total, total_allocations;
  TmCallTree *tree; /* top-down; NULL for TM_PROFILE_PAIRS */
  GArray *rows;     /* TmProfileRow, largest total first; "(top)" is among them */
  GArray *edges;    /* TmEdge, by caller, then largest total first */
  guint32 *callers; /* indexes of `edges`, by callee, then largest total first */
} TmProfile;

/* The scope's threads, merged. Fails as tm_stack_view_new() does. The result never changes. */
TmProfile *tm_profile_new(TmSession *session, const TmScope *scope, const TmSettings *filters,
                          TmProgress *progress, GError **error);

/* One of the view's threads, or all merged if `thread` is NULL. Fails only when cancelled. */
TmProfile *tm_profile_new_from_view(TmStackView *view, const TmViewThread *thread,
                                    TmProgress *progress, GError **error);

TmProfile *tm_profile_ref(TmProfile *profile);
void tm_profile_unref(TmProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmProfile, tm_profile_unref)

/* The row of one of the session's methods, or TM_NONE. Takes linear time. */
guint32 tm_profile_find_row(const TmProfile *profile, guint32 method);

static inline TmProfileRow *tm_profile_row(const TmProfile *profile, guint32 row)
{
  return &g_array_index(profile->rows, TmProfileRow, row);
}

static inline const TmMethod *tm_profile_method(const TmProfile *profile, guint32 row)
{
  return tm_session_method(profile->view->session, tm_profile_row(profile, row)->method);
}

static inline TmEdge *tm_profile_edge(const TmProfile *profile, guint32 edge)
{
  return &g_array_index(profile->edges, TmEdge, edge);
}

static inline TmEdge *tm_profile_caller(const TmProfile *profile, const TmProfileRow *row, guint n)
{
  return tm_profile_edge(profile, profile->callers[row->first_caller + n]);
}

static inline TmEdge *tm_profile_callee(const TmProfile *profile, const TmProfileRow *row, guint n)
{
  return tm_profile_edge(profile, row->first_callee + n);
}

static inline double tm_figures_children(const TmFigures *figures)
{
  return figures->self > figures->total ? 0 : figures->total - figures->self;
}
