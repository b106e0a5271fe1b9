/* What one process reports. A record is a type byte, a length, and that many bytes of fields.
 * A number is unsigned LEB128; a text is a length and bytes. Readers skip types that they do not
 * know and fields past those they know; a missing field reads as zero.
 *
 * Times are nanoseconds from the session's start. Threads, methods and nodes are numbered from 1,
 * in the order of their records; 0 is none. "+1" marks a figure stored plus one, with 0 for
 * unavailable. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  TM_RECORD_PROCESS = 1,      /* pid, parent pid, time, GC.count, Ruby version, program */
  TM_RECORD_TUNING = 2,       /* "NAME=value" */
  TM_RECORD_LIBRARY_DIR = 3,  /* path */
  TM_RECORD_PROGRESS = 4,     /* time, GC.count, peak RSS, allocations +1, is the last */
  TM_RECORD_THREAD = 5,       /* thread, name; again to rename it */
  TM_RECORD_METHOD = 6,       /* line, name, file */
  TM_RECORD_NODE = 7,         /* parent, method; for a root: 0, thread (0 for GC triggers) */
  TM_RECORD_GC_BEGIN = 8,     /* GC.count, time, CPU clock, thread, trigger node, TmGcFlags, gc_by,
                                 major_by, allocations, malloc growth */
  TM_RECORD_GC_STALL = 9,     /* time since GC_BEGIN's, duration, mark, sweep, CPU */
  TM_RECORD_GC_END = 10,      /* live slots, total slots, used bytes +1, total bytes, old objects,
                                 RSS +1, compacted */
  TM_RECORD_CALL_OPEN = 11,   /* thread, collector row, time, TmCallFlags */
  TM_RECORD_CALL = 12,        /* thread, collector row, time, TmCallFlags, duration */
  TM_RECORD_COLLECTOR = 13,   /* row, matched, dropped calls, time of the first drop */
  TM_RECORD_NEAREST = 14,     /* row, distance, name */
  TM_RECORD_SAMPLE = 15,      /* node, time, duration */
  TM_RECORD_ALLOCATION = 16,  /* node, time, objects */
  TM_RECORD_COUNTS = 17,      /* node, then what was added to its calls, self time and objects */
  TM_RECORD_RUNNING = 18,     /* node, self time not yet in COUNTS; holds until COUNTS of node 0 */
  TM_RECORD_NOTICE = 19,      /* TmNotice, number, text */
  TM_RECORD_RESIDENT = 20,    /* time, the program's own resident bytes, its CPU time */
  TM_RECORD_HEAP = 21,        /* time, allocations, bytes from malloc, heap bytes, files loaded,
                                 unprotected objects, GC is disabled */
  TM_RECORD_POOL = 22,        /* slot size, slots, allocations +1, old objects; for each size pool,
                                 at exit */
  TM_RECORD_FINALIZERS = 23,  /* thread, time, duration, CPU, objects */
  TM_RECORD_ENDING = 24,      /* TmEnding; holds until the next PROGRESS */
  TM_RECORD_SAMPLE_PACE = 27, /* so far: the mean gap between ticks, each weighed by its length; the
                                 gaps' sum; the part of that for which the ticker was overdue */
  TM_RECORD_RENUMBER = 28,    /* methods and nodes are forgotten, and numbered from 1 again */
} TmRecordType;

typedef enum {
  TM_ENDING_UNSTATED,
  TM_ENDING_DETACHED,      /* Process.daemon went on in a child */
  TM_ENDING_STILL_RUNNING, /* the launcher's word, for a process that did not answer in time */
} TmEnding;

typedef enum {
  TM_GC_FLAG_COLLECTED = 1,
  TM_GC_FLAG_IMMEDIATE_SWEEP = 2,
} TmGcFlags;

typedef enum {
  TM_CALL_FLAG_OPENED = 1,      /* closes an earlier CALL_OPEN */
  TM_CALL_FLAG_END_UNKNOWN = 2, /* it ended unseen, at or before this time */
  TM_CALL_FLAG_UNCOUNTED = 4,   /* entered before a fork, or while paused */
  TM_CALL_FLAG_NESTED = 8,      /* inside another call of the same collector */
} TmCallFlags;

typedef enum {
  TM_NOTICE_C_CALL_HOOK = 1,      /* text: the method that needed it */
  TM_NOTICE_TREE_FULL = 2,        /* number: frames folded into their callers so far */
  TM_NOTICE_TARGETS_FULL = 3,     /* number: the limit */
  TM_NOTICE_WATCH_FAILED = 4,     /* text: the method, or an error */
  TM_NOTICE_RACTOR = 5,           /* a Ractor was started */
  TM_NOTICE_FIBERS_FULL = 6,      /* number: suspended fibers forgotten so far */
  TM_NOTICE_OUT_OF_MEMORY = 7,    /* recording stopped */
  TM_NOTICE_NO_TIMER = 8,         /* the recorder's thread could not start */
  TM_NOTICE_GC_HOOKS_OFF = 9,     /* at the first Ractor; text: Ruby's version */
  TM_NOTICE_TRACE_GAPS = 10,      /* possible from the first Ractor on; text: Ruby's version */
  TM_NOTICE_SHUTDOWN_GAP = 11,    /* number: the most GCs that Ruby ran without its hooks */
  TM_NOTICE_DAEMON = 12,          /* this process came of Process.daemon */
  TM_NOTICE_EVERY_CALL_HOOK = 15, /* no single method can be hooked; text: Ruby's version */
  TM_N_NOTICES
} TmNotice;

/* gc_by and major_by are indexes into this list. Entry 0, for none, is NULL. */
enum {
  TM_N_CAUSES = 12,
  TM_CAUSE_OTHER = TM_N_CAUSES - 1,
};
extern const char *const TM_CAUSES[TM_N_CAUSES];

enum {
  TM_NUMBER_MAX_SIZE = 10,
  TM_TEXT_MAX = 1024, /* in a record; longer text is cut */
  TM_RECORD_MAX_SIZE = 2400,
};

/* Each returns the end of what it wrote. */
uint8_t *tm_put_number(uint8_t *at, uint64_t number);
uint8_t *tm_put_text(uint8_t *at, const char *text, size_t length);

typedef struct {
  const uint8_t *at, *end;
} TmFields;

/* One that is cut short reads as zero, as a missing one does. */
static inline uint64_t tm_take_number(TmFields *fields)
{
  const uint8_t *at = fields->at;
  if (at >= fields->end)
    return 0;
  uint64_t number = *at++;
  /* Adding a byte less one clears the bit that announced it. Unrolled, each field's length is
   * predicted by branches of its own. */
#pragma GCC unroll 9
  for (unsigned shift = 7; shift < 64; shift += 7) {
    if (at[-1] < 0x80)
      break;
    if (at == fields->end) {
      number = 0;
      break;
    }
    number += ((uint64_t)*at++ - 1) << shift;
  }
  fields->at = at;
  return number;
}

/* A text, or as much of it as there is. */
TmFields tm_take_text(TmFields *fields);

/* Returns false, taking nothing, unless a whole record is there. */
static inline bool tm_take_record(TmFields *records, TmRecordType *type, TmFields *fields)
{
  if (records->end - records->at < 2)
    return false;
  TmFields rest = {records->at + 1, records->end};
  uint64_t length = tm_take_number(&rest);
  if (rest.at[-1] >= 0x80 || length > (uint64_t)(rest.end - rest.at))
    return false;
  *type = (TmRecordType)records->at[0];
  *fields = (TmFields){rest.at, rest.at + length};
  records->at = fields->end;
  return true;
}
