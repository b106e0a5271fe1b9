/* What the writers of stack formats share. */
#pragma once

#include "export/export.h"

/* Fills `methods` (guint32) with the stack of one of the view's nodes, outermost first. "(top)" is
 * there only when it is the whole stack. */
void tm_stack_methods(const TmStackView *view, guint32 node, GArray *methods);

/* For each of the view's threads, a GArray of its TmSamples in time order, with the view's nodes.
 * They are empty where the session has no timestamps. */
GPtrArray *tm_samples_by_thread(const TmStackView *view);

/* The same with the session's nodes, which tell their states. Without timestamps, a session with
 * states has a sample at its start for each node. */
GPtrArray *tm_samples_with_states(const TmStackView *view);

/* Numbers methods from 0 in the order in which they are first used. */
typedef struct {
  GHashTable *numbers;
  GArray *methods; /* guint32, in TmSession.methods */
} TmMethodList;

TmMethodList tm_method_list_new(void);
guint32 tm_method_list_number(TmMethodList *list, guint32 method);
void tm_method_list_clear(TmMethodList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmMethodList, tm_method_list_clear)

/* A figure as a whole number of `1 / per_second` seconds, or of samples where those are the unit.
 */
guint64 tm_whole_weight(const TmSession *session, double weight, double per_second);

/* Rounds a figure that cannot be negative. */
guint64 tm_whole_number(double value);

/* The command, else the kind of input. */
char *tm_export_title(const TmSession *session);
