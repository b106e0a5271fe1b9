/* Where Ruby keeps the names that its API gives only by allocating or by running code. Each place
 * is found by looking for something known; without it, those references have no names. */
#pragma once

#include "recorder/code/id-table.h"
#include "recorder/snapshots/walk/ruby-heap.h"

typedef struct {
  ID members, thread_variables, set_table, set, top_binding;
  uint32_t environment, fields, call_cache, constant_cache; /* types of memo, or none's number */
  bool has_locals;                                          /* bodies.h may be used */
} TmHeapLayout;

extern TmHeapLayout tm_layout;

/* In the child, before the rest. */
void tm_layout_complete(void);

typedef void TmNamedVisitor(VALUE symbol, VALUE value);

/* These run no getter and no autoload. A value may be Ruby's mark for "undefined". */
void tm_each_global(TmNamedVisitor *visit);
void tm_each_constant(VALUE module, TmNamedVisitor *visit);
VALUE tm_top_constant(ID name); /* 0 for none */

/* NULL once it has ended. A thread's is that of its running fiber. */
const TmContext *tm_context_of_thread(VALUE thread);
const TmContext *tm_context_of_fiber(VALUE fiber);

void tm_each_fiber_local(const TmContext *context, TmNamedVisitor *visit);

/* The Hash behind Fiber[], if it is a Hash. */
VALUE tm_fiber_storage(const TmContext *context);

/* A String or nil. */
VALUE tm_thread_name_of(VALUE thread);
