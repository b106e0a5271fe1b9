/* Every type of record, under a comment that lists its fields. Times are nanoseconds from the
 * session's start. Threads, methods and nodes are numbered from 1, in the order of their records;
 * 0 is none. "+1" marks a figure stored plus one, with 0 for unavailable.
 *
 * A row is X(number, NAME, name, kind, roles, ends):
 *
 *   NAME   makes TM_RECORD_NAME.
 *   name   makes tm_read_name(), which adds one such record to a session (core/reader).
 *   kind   says whether later chunks restate it. An EVENT is over. A FACT holds until another with
 *          its key replaces it. So does an OPEN record, which tells of something under way. A FACT
 *          cannot mention a thread, a node or a TEXT.
 *   roles  has a letter for each leading field: t for a thread, n for a node, w for the time that
 *          it began, s for a text, x for a TEXT's number, and k or - for any other number.
 *          Capitals make up its key.
 *   ends   is the type of FACT or OPEN record that stops holding if it has the same key. */
#pragma once

#define TM_RECORD_TYPES(X)                                                                       \
  /* pid, parent pid, time, GC.count, Ruby version, program */                                   \
  X(1, PROCESS, process, FACT, "--w", NONE)                                                      \
  /* "NAME=value" */                                                                             \
  X(2, TUNING, tuning, FACT, "S", NONE)                                                          \
  /* path */                                                                                     \
  X(3, LIBRARY_DIR, library_dir, FACT, "S", NONE)                                                \
  /* time, GC.count, peak RSS, allocations +1, is the last */                                    \
  X(4, PROGRESS, progress, FACT, "", ENDING)                                                     \
  /* thread, name; again to rename it */                                                         \
  X(5, THREAD, thread, EVENT, "t", NONE)                                                         \
  /* line, name, file */                                                                         \
  X(6, METHOD, method, EVENT, "", NONE)                                                          \
  /* parent, method, line; for a root: 0, thread (0 for GC triggers) */                          \
  X(7, NODE, node, EVENT, "", NONE)                                                              \
  /* GC.count, time, CPU clock, thread, trigger node, TmGcFlags, gc_by, major_by, allocations,   \
   * malloc growth */                                                                            \
  X(8, GC_BEGIN, gc_begin, OPEN, "-w-tn", NONE)                                                  \
  /* time since GC_BEGIN's, duration, mark, sweep, CPU */                                        \
  X(9, GC_STALL, gc_stall, EVENT, "", NONE)                                                      \
  /* live slots, total slots, used bytes +1, total bytes, old objects, RSS +1, compacted */      \
  X(10, GC_END, gc_end, EVENT, "", GC_BEGIN)                                                     \
  /* thread, collector row, time, TmCallFlags; if it is a request, then as REQUEST_OPEN */       \
  X(11, CALL_OPEN, call_open, OPEN, "TKW--x", NONE)                                              \
  /* thread, collector row, time, TmCallFlags, duration; if it is a request, then as REQUEST */  \
  X(12, CALL, call, EVENT, "TKW--x", CALL_OPEN)                                                  \
  /* row, matched, dropped calls, time of the first drop */                                      \
  X(13, COLLECTOR, collector, FACT, "K", NONE)                                                   \
  /* row, distance, name */                                                                      \
  X(14, NEAREST, nearest, FACT, "K", NONE)                                                       \
  /* node, time, duration, TmThreadState, request */                                             \
  X(15, SAMPLE, sample, EVENT, "nw", NONE)                                                       \
  /* node, time, objects, request */                                                             \
  X(16, ALLOCATION, allocation, EVENT, "nw", NONE)                                               \
  /* node, then what was added to its calls, self time and objects; that time's TmThreadState */ \
  X(17, COUNTS, counts, EVENT, "N---K", RUNNING)                                                 \
  /* node, self time not yet in COUNTS, its TmThreadState; holds until COUNTS of node 0 */       \
  X(18, RUNNING, running, OPEN, "N-K", NONE)                                                     \
  /* TmNotice, number, text */                                                                   \
  X(19, NOTICE, notice, FACT, "K-S", NONE)                                                       \
  /* time, the program's own resident bytes, its CPU time */                                     \
  X(20, RESIDENT, resident, EVENT, "w", NONE)                                                    \
  /* time, allocations, bytes from malloc, heap bytes, files loaded, unprotected objects, GC is  \
   * disabled, those bytes that minors freed + 1 */                                              \
  X(21, HEAP, heap, EVENT, "w", NONE)                                                            \
  /* slot size, slots, allocations +1, old objects; for each size pool, at exit */               \
  X(22, POOL, pool, FACT, "K", NONE)                                                             \
  /* thread, time, duration, CPU, objects */                                                     \
  X(23, FINALIZERS, finalizers, EVENT, "tw", NONE)                                               \
  /* TmEnding */                                                                                 \
  X(24, ENDING, ending, FACT, "", NONE)                                                          \
  /* so far: the mean gap between ticks, each weighed by its length; the gaps' sum; the part of  \
   * that for which the ticker was overdue */                                                    \
  X(27, SAMPLE_PACE, sample_pace, FACT, "", NONE)                                                \
  /* no fields: methods and nodes are forgotten, and numbered from 1 again */                    \
  X(28, RENUMBER, renumber, EVENT, "", NONE)                                                     \
  /* thread, time, duration, then its parts by TmThreadState from running on. Thread 0 stands    \
   * for each that is IDLE, and has no parts */                                                  \
  X(29, STATES, states, EVENT, "Tw", IDLE)                                                       \
  /* its number from 1, a label, query or class, the rest of that; renumbering keeps these */    \
  X(30, TEXT, text, EVENT, "", NONE)                                                             \
  /* thread, TmRequestKind, time, TmCallFlags, 0, label, its number, its parent's; again to      \
   * rename it. Only a request that another record mentions needs a number, and so this */       \
  X(31, REQUEST_OPEN, request_open, OPEN, "t-w--xK", NONE)                                       \
  /* as REQUEST_OPEN with the duration for the 0; then allocations +1, time in queries +1,       \
   * queries, and the time in each TmThreadState from running on */                              \
  X(32, REQUEST, request, EVENT, "t-w--xK", REQUEST_OPEN)                                        \
  /* thread, time, text, trigger node, request, duration, TmCallFlags */                         \
  X(33, QUERY, query, EVENT, "twxn", NONE)                                                       \
  /* node, time, class, its id from 1, the objects that it stands for, request */                \
  X(45, OBJECT, object, EVENT, "nwx", NONE)                                                      \
  /* id, time, bytes; its class, if that has changed */                                          \
  X(46, OBJECT_SIZE, object_size, EVENT, "---x", NONE)                                           \
  /* id, time */                                                                                 \
  X(47, OBJECT_FREED, object_freed, EVENT, "", NONE)                                             \
  /* the time until which objects were followed */                                               \
  X(48, OBJECTS_END, objects_end, FACT, "", NONE)                                                \
  /* thread, the TmThreadState that it has waited in for a whole flush period */                 \
  X(40, IDLE, idle, OPEN, "T", NONE)                                                             \
  /* time, TmHeapOccasion, how long the program stopped; the graph comes in HEAP_PIECE frames */ \
  X(50, HEAP_SNAPSHOT, heap_snapshot, EVENT, "w", NONE)                                          \
  /* time, bytes of Ruby's heap in used slots, its other bytes */                                \
  X(41, SLOTS, slots, EVENT, "w", NONE)                                                          \
  /* time, malloc's resident bytes in use, and free */                                           \
  X(42, MALLOC, malloc, EVENT, "w", NONE)                                                        \
  /* time, then of memory that no file backs: shared, private, proportional and swapped bytes */ \
  X(43, SHARING, sharing, EVENT, "w", NONE)
