/* The stacks seen so far, as one tree per thread and one for GC triggers. When it is nearly
 * full, the recorder's job starts it afresh from the nodes that are still in use. Should it fill
 * before that, a new callee counts as its caller. */
#pragma once

#include "recorder/base/methods.h"

typedef uint32_t TmNodeId; /* 0 is none */

typedef struct {
  uint64_t calls, ticks, objects;
} TmCounts;

/* Nodes move only under the lock, and the ticker reads `counts` as they change: a word at a time,
 * so that the worst it can see is a figure one step old. */
typedef struct {
  TmNodeId parent;
  TmMethodId method; /* for a root, its thread's number */
  uint32_t line;     /* that it was running; 0 in a trace, and where unknown */
  /* A method mostly makes its calls in the same order as the last time, which saves a search. */
  TmNodeId last_child, expected_child;
  TmNodeId successor; /* the child of `parent` that came after this one */
  TmNodeId same_hash;
  volatile TmCounts counts; /* tracing only */
} TmCallNode;

/* Node 0 exists, as a place for figures that nobody wants. */
extern TmCallNode *tm_nodes;

/* Rises whenever the numbers of nodes become void. */
extern uint32_t tm_tree_generation;

bool tm_tree_init(void);
void tm_tree_stop(void);
void tm_tree_after_fork(void);

/* About how much memory the tree takes. Safe from any thread. */
uint64_t tm_tree_bytes(void);

TmNodeId tm_tree_add_root(uint32_t thread_number);
TmNodeId tm_tree_trigger_root(void); /* of the stacks that start GCs and queries */
TmNodeId tm_tree_find_child(TmNodeId parent, TmMethodId method, uint32_t line);

static inline TmNodeId tm_tree_child_at(TmNodeId parent, TmMethodId method, uint32_t line)
{
  TmCallNode *caller = &tm_nodes[parent];
  TmNodeId id = caller->expected_child;
  if (!id || tm_nodes[id].method != method || tm_nodes[id].line != line)
    return tm_tree_find_child(parent, method, line);
  caller->last_child = id;
  caller->expected_child = tm_nodes[id].successor;
  return id;
}

static inline TmNodeId tm_tree_child(TmNodeId parent, TmMethodId method)
{
  return tm_tree_child_at(parent, method, 0);
}

/* These need the lock. The first writes the nodes and methods that the spool lacks, and must come
 * before any record that names one. */
void tm_tree_flush_nodes(void);
void tm_tree_flush_counts(double nanoseconds_per_tick);
void tm_tree_flush_tally(void);

/* Renumbering, all under one hold of the lock, after every figure has been written. Beginning makes
 * every number of a node or method void. Until the end, carrying one gives its new number. `start`
 * is when the work began. */
bool tm_tree_begin_renumbering(void); /* false if out of memory */
TmNodeId tm_tree_carry(TmNodeId old);
void tm_tree_end_renumbering(uint64_t start);
