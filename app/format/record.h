/* What one process reports. A record is a type byte, a length, and that many bytes of fields.
 * A number is unsigned LEB128; a text is a length and bytes. Readers skip types that they do not
 * know and fields past those they know; a missing field reads as zero. */
#pragma once

#include "format/record-types.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TM_NUMBER_RECORD(number, NAME, ...) TM_RECORD_##NAME = number,
typedef enum {
  TM_RECORD_NONE,
  TM_RECORD_TYPES(TM_NUMBER_RECORD)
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
  TM_CALL_FLAG_OPENED = 1,       /* closes an earlier CALL_OPEN */
  TM_CALL_FLAG_END_UNKNOWN = 2,  /* it ended unseen, at or before this time */
  TM_CALL_FLAG_UNCOUNTED = 4,    /* entered before a fork, or while paused */
  TM_CALL_FLAG_NESTED = 8,       /* inside another call of the same collector */
  TM_CALL_FLAG_UNCOLLECTED = 16, /* a request in which collection was never ON */
  TM_CALL_FLAG_OF_LABEL = 32,    /* the collector names a request's label, and no method */
} TmCallFlags;

typedef enum {
  TM_NOTICE_C_CALL_HOOK = 1,       /* text: the method that needed it */
  TM_NOTICE_TREE_FULL = 2,         /* number: frames folded into their callers so far */
  TM_NOTICE_TARGETS_FULL = 3,      /* number: the limit */
  TM_NOTICE_WATCH_FAILED = 4,      /* text: the method, or an error */
  TM_NOTICE_RACTOR = 5,            /* a Ractor was started */
  TM_NOTICE_FIBERS_FULL = 6,       /* number: suspended fibers forgotten so far */
  TM_NOTICE_OUT_OF_MEMORY = 7,     /* recording stopped */
  TM_NOTICE_NO_TIMER = 8,          /* the recorder's thread could not start */
  TM_NOTICE_GC_HOOKS_OFF = 9,      /* at the first Ractor; text: Ruby's version */
  TM_NOTICE_TRACE_GAPS = 10,       /* possible from the first Ractor on; text: Ruby's version */
  TM_NOTICE_SHUTDOWN_GAP = 11,     /* number: the most GCs that Ruby ran without its hooks */
  TM_NOTICE_DAEMON = 12,           /* this process came of Process.daemon */
  TM_NOTICE_EVERY_CALL_HOOK = 15,  /* no single method can be hooked; text: Ruby's version */
  TM_NOTICE_LABELS_FULL = 16,      /* number: the limit */
  TM_NOTICE_QUERY_TEXTS_FULL = 17, /* number: the limit */
  TM_NOTICE_REQUESTS_DROPPED = 18, /* number: how many so far */
  TM_NOTICE_QUERIES_DROPPED = 19,  /* number: how many so far */
  TM_NOTICE_NO_FRAMEWORKS = 20,    /* none can be hooked; text: Ruby's version */
  TM_NOTICE_TARGETS_MISSING = 21,  /* text: the frameworks, with their versions and methods */
  TM_NOTICE_OBJECTS_RACTOR = 33,   /* objects ceased to be followed at the first Ractor */
  TM_NOTICE_OBJECTS_LOST = 34,     /* likewise, at a GC that Ruby did not announce */
  TM_NOTICE_OBJECTS_FULL = 35,     /* likewise; number: the limit */
  TM_NOTICE_CLASSES_FULL = 36,     /* number: the limit */
  TM_NOTICE_NO_OBJECTS = 37,       /* none can be sampled; text: Ruby's version */

  /* number: the heap snapshots that were not taken for this cause so far */
  TM_NOTICE_SNAPSHOT_RACTORS = 38,
  TM_NOTICE_SNAPSHOT_MEMORY = 39,
  TM_NOTICE_SNAPSHOT_SANDBOX = 40,
  TM_NOTICE_SNAPSHOT_FAILED = 41, /* text: the system's reason */
  TM_NOTICE_SNAPSHOT_MISSED = 42, /* the process did not come to it before the recording ended */
  TM_NOTICE_SNAPSHOT_WAITS = 43,  /* number: 1 while one has long been waiting for the process */

  TM_NOTICE_JOINED_LATE = 60,  /* the program was already running when the session began */
  TM_NOTICE_RUNS_ON = 61,      /* it was meant to outlast the session, and has */
  TM_NOTICE_STAYS_SLOWER = 70, /* what a hook on all calls leaves behind cannot be undone */
  TM_N_NOTICES
} TmNotice;

/* What stands for every label, query or class that came after a process's table of them was full.
 */
#define TM_OTHER_LABELS "(other labels)"
#define TM_OTHER_QUERIES "(other queries)"
#define TM_OTHER_CLASSES "(other classes)"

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

bool tm_fields_equal(TmFields a, TmFields b);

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
