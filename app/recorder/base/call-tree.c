#include "recorder/base/call-tree.h"

#include "format/states.h"
#include "recorder/base/recorder.h"
#include "recorder/base/room.h"
#include "recorder/base/spool-writer.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
  MAX_NODES = 1 << 21,
  FIRST_INDEX_SIZE = 1 << 12,
  ENDLESS_NODES = 1 << 16,
};
#define ENDLESS_RENUMBERING_NS UINT64_C(60000000000)

TmCallNode *tm_nodes;
uint32_t tm_tree_generation;

static struct Tree {
  _Atomic TmNodeId n_nodes;
  TmNodeId n_written, trigger_root;
  TmNodeId *index;
  size_t index_size;
  _Atomic uint64_t folded;
  uint64_t folded_written;
} tree;

static TmCounts *written_counts;
static TmRoom room;

/* A recording without an end renumbers far sooner, or ended threads' stacks would pile up for
 * hours, here and in the launcher. This room never refuses a node. */
static TmRoom endless_room;

/* While renumbering. In these, `same_hash` is the new number of a node that has been carried. */
static TmCallNode *old_nodes;

bool tm_tree_init(void)
{
  tm_methods_init();
  room = tm_room_new(MAX_NODES - 1);
  endless_room = (TmRoom){ENDLESS_NODES};
  tm_nodes = tm_reserve(MAX_NODES * sizeof *tm_nodes);
  if (tm_recorder.control->trace)
    written_counts = tm_reserve(MAX_NODES * sizeof *written_counts);
  return tm_nodes && (written_counts || !tm_recorder.control->trace);
}

static void forget_nodes(void)
{
  if (written_counts)
    madvise(written_counts, MAX_NODES * sizeof *written_counts, MADV_DONTNEED);
  tm_tree_generation++;
  free(tree.index);
  tree = (struct Tree){.folded = tree.folded, .folded_written = tree.folded_written};
}

void tm_tree_after_fork(void)
{
  madvise(tm_nodes, MAX_NODES * sizeof *tm_nodes, MADV_DONTNEED);
  forget_nodes();
  tree.folded = tree.folded_written = 0;
}

void tm_tree_stop(void)
{
  forget_nodes();
  tree.folded = tree.folded_written = 0;
  if (tm_nodes)
    munmap(tm_nodes, MAX_NODES * sizeof *tm_nodes);
  if (written_counts)
    munmap(written_counts, MAX_NODES * sizeof *written_counts);
  tm_nodes = NULL;
  written_counts = NULL;
  tm_methods_stop();
  tm_room_stop();
}

uint64_t tm_tree_bytes(void)
{
  return tree.n_nodes *
         (sizeof *tm_nodes + sizeof *tree.index + (written_counts ? sizeof *written_counts : 0));
}

static TmNodeId add(TmNodeId parent, TmMethodId method, uint32_t line)
{
  TmNodeId id = tree.n_nodes + 1;
  if (tm_recorder.control->is_endless)
    tm_room_admits(&endless_room, tree.n_nodes);
  if (!tm_room_admits(&room, tree.n_nodes) || method == TM_METHOD_NO_ROOM) {
    tree.folded++;
    return 0;
  }
  tm_nodes[id].parent = parent;
  tm_nodes[id].method = method;
  tm_nodes[id].line = line;
  tree.n_nodes = id;
  return id;
}

TmNodeId tm_tree_add_root(uint32_t thread_number)
{
  return add(0, thread_number, 0);
}

TmNodeId tm_tree_trigger_root(void)
{
  if (!tree.trigger_root)
    tree.trigger_root = tm_tree_add_root(0);
  return tree.trigger_root;
}

static TmNodeId *bucket(TmNodeId parent, TmMethodId method, uint32_t line)
{
  return &tree.index[tm_hash_words(parent, method ^ (uintptr_t)line << 18) & (tree.index_size - 1)];
}

static void add_to_index(TmNodeId id)
{
  TmNodeId *first = bucket(tm_nodes[id].parent, tm_nodes[id].method, tm_nodes[id].line);
  tm_nodes[id].same_hash = *first;
  *first = id;
}

static bool grow_index(void)
{
  size_t size = tree.index_size ? tree.index_size * 2 : FIRST_INDEX_SIZE;
  TmNodeId *index = tm_grow(NULL, 0, size * sizeof *index);
  if (!index)
    return false;
  free(tree.index);
  tree.index = index;
  tree.index_size = size;
  for (TmNodeId id = 1; id <= tree.n_nodes; id++)
    add_to_index(id);
  return true;
}

TmNodeId tm_tree_find_child(TmNodeId parent, TmMethodId method, uint32_t line)
{
  if (!parent || !method || (tree.n_nodes >= tree.index_size && !grow_index()))
    return parent;
  TmNodeId id = *bucket(parent, method, line);
  while (id && (tm_nodes[id].parent != parent || tm_nodes[id].method != method ||
                tm_nodes[id].line != line))
    id = tm_nodes[id].same_hash;
  if (!id) {
    id = add(parent, method, line);
    if (!id)
      return parent;
    add_to_index(id);
  }
  TmCallNode *caller = &tm_nodes[parent];
  tm_nodes[caller->last_child ? caller->last_child : id].successor = id;
  caller->last_child = id;
  caller->expected_child = tm_nodes[id].successor;
  return id;
}

void tm_tree_flush_nodes(void)
{
  /* Count the nodes first: each one's method was added before it. */
  TmNodeId count = tree.n_nodes;
  if (tree.n_written < count)
    tm_methods_flush();
  while (tree.n_written < count) {
    const TmCallNode *node = &tm_nodes[++tree.n_written];
    if (node->line)
      TM_WRITE(TM_RECORD_NODE, node->parent, node->method, node->line);
    else
      TM_WRITE(TM_RECORD_NODE, node->parent, node->method);
  }
}

void tm_tree_flush_tally(void)
{
  tm_spool_write_tally(TM_NOTICE_TREE_FULL, tree.folded, &tree.folded_written);
}

void tm_tree_flush_counts(double nanoseconds_per_tick)
{
  tm_tree_flush_nodes();
  for (TmNodeId id = 1; id <= tree.n_written; id++) {
    const volatile TmCounts *counts = &tm_nodes[id].counts;
    TmCounts now = {counts->calls, counts->ticks, counts->objects};
    TmCounts *before = &written_counts[id];
    if (now.calls == before->calls && now.ticks == before->ticks && now.objects == before->objects)
      continue;
    TM_WRITE(TM_RECORD_COUNTS, id, now.calls - before->calls,
             (uint64_t)((double)(now.ticks - before->ticks) * nanoseconds_per_tick),
             now.objects - before->objects, TM_THREAD_RUNNING);
    *before = now;
  }
}

bool tm_tree_begin_renumbering(void)
{
  TmCallNode *fresh = tm_reserve(MAX_NODES * sizeof *fresh);
  if (!fresh) {
    tm_recorder.out_of_memory = true;
    return false;
  }
  tm_spool_write(TM_RECORD_RENUMBER, NULL, 0, NULL, NULL);
  for (TmNodeId id = 1; id <= tree.n_nodes; id++)
    tm_nodes[id].same_hash = 0;
  old_nodes = tm_nodes;
  tm_nodes = fresh;
  forget_nodes();
  tm_methods_begin_renumbering();
  return true;
}

/* A stack can be too deep for recursion, so the way back down is noted in `last_child`. */
TmNodeId tm_tree_carry(TmNodeId old)
{
  TmNodeId next = 0;
  for (; old && !old_nodes[old].same_hash; old = old_nodes[old].parent) {
    old_nodes[old].last_child = next;
    next = old;
  }
  TmNodeId id = old_nodes[old].same_hash;
  for (; next; next = old_nodes[next].last_child) {
    TmCallNode *node = &old_nodes[next];
    id = node->same_hash = node->parent
                               ? tm_tree_find_child(id, tm_methods_carry(node->method), node->line)
                               : tm_tree_add_root(node->method);
  }
  return id;
}

void tm_tree_end_renumbering(uint64_t start)
{
  munmap(old_nodes, MAX_NODES * sizeof *old_nodes);
  old_nodes = NULL;
  tm_methods_end_renumbering(start);
  tm_room_note_renumbering(&room, tree.n_nodes, start);
  endless_room.not_before = tm_now() + ENDLESS_RENUMBERING_NS;
}
