/* A session file is a signature, then frames that are only ever appended:
 *
 *   u32 payload length | u16 type | u16 version | u32 CRC-32 | payload
 *
 * Integers are little-endian. The checksum covers the first eight bytes and the payload.
 * Readers skip frame types that they do not know. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TM_SIGNATURE "TIDEMARK\r\n\032\n"

enum {
  TM_SIGNATURE_SIZE = sizeof TM_SIGNATURE - 1,
  TM_FORMAT_VERSION = 1,
  TM_FRAME_HEADER_SIZE = 12,
  TM_FRAME_MAX_PAYLOAD = 16 << 20,
};

/* Payloads are fields, as in record.h. Times are nanoseconds from the session's start. */
typedef enum {
  TM_FRAME_SESSION = 1, /* Unix µs, folder, settings text, argument count, arguments */
  TM_FRAME_RECORDS = 2, /* process image number, then whole records */
  TM_FRAME_PAUSE = 3,   /* time, paused */
  TM_FRAME_PROBLEM = 4, /* TmProblem, text */
  TM_FRAME_END = 5,     /* exit status + 1, or 0; the command's pid; the signal that ended it */
} TmFrameType;

typedef enum {
  TM_PROBLEM_UNSUPPORTED_RUBY = 1, /* text: which */
  TM_PROBLEM_WRITE_FAILED = 2,     /* text: the system's reason */
  TM_PROBLEM_RECOVERED = 3,
  TM_PROBLEM_LOCKED_OUT = 4, /* a process could neither open the folder nor reach the door */
} TmProblem;

/* How the recorded command ended. */
typedef struct {
  int exit_status; /* 128 + N after signal N; -1 where unknown, and then the rest is 0 */
  int pid;
  int signal; /* 0 for none */
} TmCommandEnd;

typedef struct {
  uint32_t length;
  uint16_t type;
  uint16_t version;
} TmFrameHeader;

void tm_frame_write_header(uint8_t *header, TmFrameType type, const uint8_t *payload,
                           uint32_t length);
TmFrameHeader tm_frame_read_header(const uint8_t *header);
bool tm_frame_is_intact(const uint8_t *header, const uint8_t *payload);
