/* The life of the child that walks the heap. */
#pragma once

#include "format/heap-file.h"

/* The Ruby thread that the child goes on as. Ruby scans that thread's machine stack from its start
 * to wherever the walk is, so the walk has to run on it. */
typedef struct {
  void *locals;    /* its thread pointer */
  uintptr_t stack; /* the address beneath which its stack is unused */
} TmStandIn;

typedef struct {
  TmHeapFileHeader header;
  int file; /* has that header, and is the child's only descriptor */
  TmStandIn thread;
  bool is_last;  /* so it has yet to get its turn, and is in nobody's way */
  uint64_t room; /* the spare bytes that the snapshot needs */
} TmChildTask;

/* Call with every signal blocked. */
_Noreturn void tm_child_run(const TmChildTask *task);
