/* The folder through which a launcher and its recorded processes talk. It holds a control file,
 * which all of them map, and one spool file per process image. These stay on one machine, so
 * they use its own byte order.
 *
 * Only its owner can enter the folder. A recorded process that has become another user, or changed
 * its root, asks at the launcher's door for descriptors: a datagram socket, which answers those
 * who have the pass from the program's environment. */
#pragma once

#include "format/method-pattern.h"
#include "format/switches.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>

#define TM_FOLDER_VARIABLE "TIDEMARK_RECORDING"
#define TM_PASS_VARIABLE "TIDEMARK_PASS"
#define TM_CONTROL_NAME "control"
#define TM_SPOOL_SUFFIX ".spool"
#define TM_UNSUPPORTED_NAME "unsupported"

enum {
  TM_CONTROL_VERSION = 4,
  TM_SPOOL_NAME_SIZE = 48,
  TM_SPOOL_STEP = 16 << 20,

  /* A pass is the door's name, a secret, and the launcher's user id in decimal. */
  TM_DOOR_NAME_LENGTH = 16,
  TM_PASS_SECRET_END = TM_DOOR_NAME_LENGTH + 32,
};

typedef struct {
  uint32_t row; /* in the settings */
  bool collect;
  TmPattern pattern;
} TmControlCollector;

typedef struct {
  uint32_t version;
  bool sample, trace, initially_on;
  TM_SWITCH_ROWS(TM_SWITCH_MEMBER)
  bool may_schedule; /* no sandbox kills a process for changing a thread's scheduling */
  uint64_t interval; /* nanoseconds */
  uint64_t origin;   /* tm_monotonic_ns() at the session's start */

  atomic_bool paused;
  atomic_bool stopped;
  atomic_uchar n_flush_requests;    /* each process flushes within 20 ms of a change */
  atomic_uchar n_snapshot_requests; /* each process takes a heap snapshot after a change */
  atomic_int write_errno;           /* set by a process that could not write its spool */
  atomic_int n_starting;            /* forked children that have no spool yet */

  /* For heap snapshots: see format/heap-file.h and recorder/snapshots/schedule.h. */
  bool may_fork;      /* under the launcher's system call filters, */
  uint32_t n_filters; /* of which there are so many */
  _Atomic uint64_t snapshot_turn, snapshots_rest_until;
  atomic_uint n_passing_snapshots;
  atomic_bool has_reaper; /* a recorded process takes in orphans */

  bool is_endless; /* old data is dropped, so there is no limit on how much is recorded in all */

  /* A session that nobody would finish must not fill the disk. If it `needs_launcher`, that holds
   * this robust mutex, and processes end their recordings once Linux has marked it. */
  bool needs_launcher;
  union {
    pthread_mutex_t launcher_life;
    char largest_mutex[48]; /* arm64's, so that an x86-64 launcher can drive an emulated Ruby */
  };

  /* The enabled and valid ones: first those that name methods, then those that name labels. */
  uint32_t n_collectors, n_label_collectors;
  TmControlCollector collectors[];
} TmControl;
_Static_assert(offsetof(TmControl, interval) == 16, "recovery reads older control files too");

/* Records follow it. */
typedef struct {
  _Atomic uint64_t end; /* file offset after the last whole record */
  atomic_bool closed;
  /* Robust, and held by the main thread: Linux marks it when the image ends, however it does. */
  pthread_mutex_t life;
} TmSpoolHeader;

typedef enum {
  TM_DOOR_CONTROL,
  TM_DOOR_SPOOL,
  TM_DOOR_HEAP_FILE,
  TM_DOOR_STANDBY,
} TmDoorWish;

/* The answer is one byte, with a descriptor if there is one to give. */
typedef struct {
  char pass[TM_PASS_SECRET_END];
  uint32_t wish;
} TmDoorRequest;

socklen_t tm_door_address(struct sockaddr_un *address, const char *pass);

/* Names sort in the order that the processes started. */
void tm_spool_name(char *name, uint64_t time, int pid, const char *suffix);

/* A spool is sparse, and kept at least a step longer than its records, by its process and by the
 * launcher. So a process writes on through its mapping while it cannot open the file. */
uint64_t tm_spool_length_for(uint64_t end);

/* Returns an errno value. After EFBIG the file is as long as this process may make it. */
int tm_spool_extend(int fd, uint64_t length);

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
