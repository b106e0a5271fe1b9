/* A session file is a series of chunks. A chunk is a signature, then frames:
 *
 *   u32 payload length | u16 type | u16 version | u32 CRC-32 | payload
 *
 * Integers are little-endian. The checksum covers the first eight bytes and the payload.
 * Readers skip frame types that they do not know. A file is only ever appended to.
 *
 * A version 1 file is one chunk, with frames of the first five types. */
#pragma once

#include "format/record.h"

#define TM_SIGNATURE "TIDEMARK\r\n\032\n"

enum {
  TM_SIGNATURE_SIZE = sizeof TM_SIGNATURE - 1,
  TM_FORMAT_VERSION = 2,
  TM_FRAME_HEADER_SIZE = 12,
  TM_FRAME_MAX_PAYLOAD = 16 << 20,
  TM_CHUNK_END_PAYLOAD = 64, /* padded with zeros, so that it can be found from behind */
};

/* Payloads are fields, as in record.h. Times are nanoseconds from the session's start. */
typedef enum {
  TM_FRAME_SESSION = 1, /* Unix µs, folder, settings text, argument count, arguments,
                           the host's name */
  TM_FRAME_RECORDS = 2, /* process image number, then whole records */
  TM_FRAME_PAUSE = 3,   /* time, paused */
  TM_FRAME_PROBLEM = 4, /* TmProblem, text */
  TM_FRAME_END = 5,     /* exit status + 1, or 0; the command's pid; the signal that ended it */

  /* A chunk begins with SESSION and this. */
  TM_FRAME_CHUNK = 6, /* its number from 0, time, paused */
  TM_FRAME_SPOOL = 7, /* image, the name of the file that its records were copied from; where
                         KEEP has it restated, the bytes of those in earlier chunks */

  /* What a chunk's records take from earlier chunks, ahead of its first use. A reader that has
   * read those chunks skips these. */
  TM_FRAME_FACTS = 8,     /* image, TmImageCounts, then its FACT records */
  TM_FRAME_UNDER_WAY = 9, /* image, TmImageCounts, then its OPEN records */
  TM_FRAME_DEFINITIONS =
      10, /* image, then THREAD, METHOD, NODE and TEXT records, each after its number */

  /* Every chunk but the last ends with a ledger, which is all that a reader of another time range
   * needs of it. A reader of the whole chunk skips it. */
  TM_FRAME_LEDGER_IMAGE = 11, /* image, TmImageCounts, then the chunk's THREAD and FACT records */
  TM_FRAME_LEDGER_PAUSE = 12, /* as PAUSE */
  TM_FRAME_CHUNK_END = 13,    /* bytes in the chunk and in its ledger, without this frame; the
                                 earliest time that its records tell of, and its own end */

  /* A heap snapshot is its pieces, one straight after another in one chunk, and then its end. */
  TM_FRAME_HEAP_PIECE = 14, /* offset in the packed graph, then bytes to the payload's end */
  TM_FRAME_HEAP_END = 15,   /* pid, the HEAP_SNAPSHOT record's time, TmHeapOutcome, objects, bytes,
                               the packed size; as a text, the numbers of the followed objects that
                               it did not reach */

  /* Of the flight recorder. A file with either is the latest part of a recording by design. */
  TM_FRAME_KEEP = 20,  /* after CHUNK: for how long the recording holds its chunks */
  TM_FRAME_SAVED = 21, /* the recording went on after this copy. Nothing, if that was asked for;
                          else an event that it was made for: TmSaveMetric + 1, pid, time, its
                          figure and the limit in nanoseconds or bytes, a request's label, and how
                          many more events there are that have no frame */
} TmFrameType;

typedef enum {
  TM_SAVE_ON_LATENCY, /* of a request */
  TM_SAVE_ON_PAUSE,   /* of a GC */
  TM_SAVE_ON_RSS,     /* of a process */
  TM_N_SAVE_METRICS,
} TmSaveMetric;

/* How many of each an image has reported so far, in the order of their fields. */
typedef struct {
  uint64_t threads, methods, nodes, gcs;
  uint64_t last_gc; /* its GC.count */
} TmImageCounts;

typedef enum {
  TM_PROBLEM_UNSUPPORTED_RUBY = 1, /* text: which */
  TM_PROBLEM_WRITE_FAILED = 2,     /* text: the system's reason */
  TM_PROBLEM_RECOVERED = 3,
  TM_PROBLEM_LOCKED_OUT = 4, /* a process could neither open the folder nor reach the door */
  TM_PROBLEM_START_LOST = 5, /* recovery lacked the file that had been written */
  TM_PROBLEM_LEFT_OUT = 6,   /* text: the ids of processes that could not be attached to */

  /* Less was kept than was asked for. */
  TM_PROBLEM_SPAN_TOO_BIG = 10,   /* text: the limit in bytes, in decimal */
  TM_PROBLEM_SPAN_UNWRITTEN = 11, /* text: the system's reason */
} TmProblem;

/* How the recorded command ended. */
typedef struct {
  int exit_status; /* 128 + N after signal N; -1 where unknown, and then the rest is 0 */
  int pid;
  int signal; /* 0 for none */
} TmCommandEnd;

typedef struct {
  TmFrameType type;
  unsigned version;
  TmFields payload;
} TmFrame;

typedef enum {
  TM_FRAME_STATE_GOOD,
  TM_FRAME_STATE_MISSING, /* the bytes end before or inside it */
  TM_FRAME_STATE_DAMAGED,
} TmFrameState;

void tm_frame_write_header(uint8_t *header, TmFrameType type, const uint8_t *payload,
                           uint32_t length);

/* Each takes nothing unless it is good. */
TmFrameState tm_take_signature(TmFields *bytes);
TmFrameState tm_take_frame(TmFields *bytes, TmFrame *frame);
