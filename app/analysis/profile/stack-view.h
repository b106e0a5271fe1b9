/* A session's stacks as a scope and the filters leave them: what profiles and exports start from.
 * The lines of a method count as one, so every node here is at a TmMethod.location.
 * A hidden frame's time and allocations go to its caller, and its callees stay. So do a
 * folded frame's, whose caller is the first of its run. */
#pragma once

#include "analysis/profile/node-weights.h"
#include "analysis/profile/state-choice.h"

typedef struct {
  guint32 thread;    /* in TmSession.threads */
  guint32 root, end; /* its nodes in TmStackView.stacks, from `root` to just before `end` */
} TmViewThread;

/* What a view made of one of the session's nodes, which keep their lines. */
typedef struct {
  guint32 first_callee, next_sibling; /* among those that lead to figures; 0 for none */
  bool is_shown;                      /* inside the focus, and neither hidden nor folded */
} TmViewFrame;

typedef struct {
  TmSession *session;
  TmScope scope; /* without its range, where that cannot apply */
  TmStackShape shape;
  TmStackTable stacks;      /* only those with figures in the scope, and their callers */
  GArray *threads;          /* TmViewThread, for those with figures in the scope */
  guint32 *node_of;         /* for each of the session's nodes, the one here, or TM_NONE */
  TmNodeWeight *weights;    /* for each of the session's nodes, what it adds here */
  TmViewFrame *frames;      /* likewise */
  TmRequestSet *requests;   /* NULL unless some are chosen */
  TmSampleCut cut;          /* private */
  gboolean has_calls;       /* if not, counts are 0 and must be shown as unavailable */
  gboolean has_allocations; /* likewise */
  guint n_hidden;           /* methods in the scope that the filters hid */
  GPtrArray *notes;         /* translated sentences that a reader of the figures needs */
  bool *holds_folded; /* for each method, whether other frames were folded into one of its own */

  /* What each choice of state would show, and the part of TM_SHOW_GVL that is not for a GC. */
  double state_totals[TM_N_STATE_CHOICES], gvl_wait;

  /* Only with a focus. */
  double focus_totals[TM_MAX_FOCUSES + 1]; /* the scope's weight, and what each focus leaves */
  guint n_unfocused_threads;               /* that have a part in the first of those */
} TmStackView;

/* Fails with TM_ERROR_UNAVAILABLE, and the reason, if the session has no method data. */
gboolean tm_session_check_profile(const TmSession *session, GError **error);

/* Fails as that, tm_stack_shape_check() and tm_session_check_request_stacks() do, or when
 * cancelled. `requests` takes the place of `scope->requests`, unless it is NULL. `filters` may be
 * NULL. The result never changes. */
TmStackView *tm_stack_view_new_for_requests(TmSession *session, const TmScope *scope,
                                            TmRequestSet *requests, const TmSettings *filters,
                                            const TmStackShape *shape, TmProgress *progress,
                                            GError **error);

static inline TmStackView *tm_stack_view_new_shaped(TmSession *session, const TmScope *scope,
                                                    const TmSettings *filters,
                                                    const TmStackShape *shape, TmProgress *progress,
                                                    GError **error)
{
  return tm_stack_view_new_for_requests(session, scope, NULL, filters, shape, progress, error);
}

static inline TmStackView *tm_stack_view_new(TmSession *session, const TmScope *scope,
                                             const TmSettings *filters, TmProgress *progress,
                                             GError **error)
{
  return tm_stack_view_new_shaped(session, scope, filters, &(TmStackShape){0}, progress, error);
}

TmStackView *tm_stack_view_ref(TmStackView *view);
void tm_stack_view_unref(TmStackView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStackView, tm_stack_view_unref)

/* One of the session's samples, cut to the range and with its node in this view.
 * Returns FALSE if nothing of it is in the scope and the state. */
gboolean tm_stack_view_sample(const TmStackView *view, guint index, TmSample *sample);

gboolean tm_scope_covers_thread(const TmScope *scope, const TmSession *session, guint32 thread);

/* The thread's name, with its process where the session has several. */
char *tm_session_thread_label(const TmSession *session, guint32 thread);

static inline const TmViewThread *tm_stack_view_thread(const TmStackView *view, guint index)
{
  return &g_array_index(view->threads, TmViewThread, index);
}
