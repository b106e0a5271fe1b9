/* How a reader has asked to see the stacks. These are plain values, which outlast a reload. */
#pragma once

#include "core/session.h"

enum {
  TM_MAX_FOCUSES = 8
};

typedef struct {
  guint64 key;      /* a tm_method_key(), or 0 to go by `name` */
  const char *name; /* stands for every method of that name; borrowed */
} TmMethodFocus;

/* Running, GVL and blocked divide all time between them. */
typedef enum {
  TM_SHOW_ALL_STATES,
  TM_SHOW_RUNNING, /* with the thread's own GCs */
  TM_SHOW_GVL,     /* with waits for another thread's GC */
  TM_SHOW_BLOCKED,
  TM_SHOW_WAITING, /* the last two together, which is all that Ruby 3.1 tells */
} TmStateChoice;

/* The zero value leaves the stacks as they are. */
typedef struct {
  /* Each keeps, of what the one before left, the stacks through a method, from its outermost call.
   */
  TmMethodFocus focuses[TM_MAX_FOCUSES];
  guint n_focuses;
  gboolean fold_libraries; /* each run of library frames becomes its first */
  gboolean keeps_leaves;   /* frames with a weight of their own are no methods, so stay unfolded */
  TmStateChoice state;
} TmStackShape;

typedef enum {
  TM_REPORT_BY_TOTAL,
  TM_REPORT_BY_SELF,
  TM_REPORT_BY_ALLOCATIONS, /* a method's own */
} TmReportOrder;

typedef enum {
  TM_VIEW_FLAT,
  TM_VIEW_CALL_TREE,
  TM_VIEW_INVERTED,
  TM_VIEW_FLAME,
} TmMethodViewKind;

/* What the Methods page shows. */
typedef struct {
  TmMethodViewKind kind;
  TmReportOrder order; /* the nearest to the table's */
  TmStackShape shape;
} TmMethodView;

gboolean tm_method_focus_matches(const TmMethodFocus *focus, const TmMethod *method);

/* Fails with TM_ERROR_UNAVAILABLE, and the reason, if the session's data cannot take the shape. */
gboolean tm_stack_shape_check(const TmStackShape *shape, const TmSession *session, GError **error);

static inline gboolean tm_stack_shape_is_plain(const TmStackShape *shape)
{
  return shape->n_focuses == 0 && !shape->fold_libraries && shape->state == TM_SHOW_ALL_STATES;
}
