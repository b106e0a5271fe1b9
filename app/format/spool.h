/* The folder through which a launcher and its recorded processes talk. It holds a control file,
 * which all of them map, and one spool file per process image. These stay on one machine, so
 * they use its own byte order. */
#pragma once

#include "format/method-pattern.h"

#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

#define TM_FOLDER_VARIABLE "TIDEMARK_RECORDING"
#define TM_CONTROL_NAME "control"
#define TM_SPOOL_SUFFIX ".spool"
#define TM_UNSUPPORTED_NAME "unsupported"

enum {
  TM_CONTROL_VERSION = 1
};

typedef struct {
  uint32_t row; /* in the settings */
  bool collect;
  TmPattern pattern;
} TmControlCollector;

typedef struct {
  uint32_t version;
  bool sample, trace, gc_data, allocations, initially_on;
  uint64_t interval; /* nanoseconds */
  uint64_t origin;   /* tm_monotonic_ns() at the session's start */

  atomic_bool paused;
  atomic_bool stopped;
  atomic_int write_errno; /* set by a process that could not write its spool */

  uint32_t n_collectors; /* the enabled and valid ones */
  TmControlCollector collectors[];
} TmControl;

/* Records follow it. */
typedef struct {
  _Atomic uint64_t end; /* file offset after the last whole record */
  atomic_bool closed;
} TmSpoolHeader;

static inline uint64_t tm_clock_ns(clockid_t clock)
{
  struct timespec time;
  clock_gettime(clock, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline uint64_t tm_monotonic_ns(void)
{
  return tm_clock_ns(CLOCK_MONOTONIC);
}
