/* The file through which a launcher wakes dormant recorders. Every Ruby under `record --standby`
 * maps it, and has a thread that sleeps on `turn`, which is a futex. Like the control file, it
 * stays on one machine. */
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stdint.h>

/* The file's path. A process that cannot open it asks at the door: see format/spool.h. */
#define TM_STANDBY_VARIABLE "TIDEMARK_STANDBY"

enum {
  TM_STANDBY_VERSION = 1,
  TM_PASS_SIZE = 64,
};

typedef struct {
  uint32_t version;

  /* Odd while a session is open. The launcher changes the fields below only while it is even, and
   * wakes all sleepers after each step. A Ruby that starts or is forked during a session joins it.
   * A session's end is in its own control file. */
  _Atomic uint32_t turn;
  char folder[PATH_MAX];   /* the session's */
  char pass[TM_PASS_SIZE]; /* for that folder's door; empty for none */
} TmStandbyFile;
