#include "recorder/standby.h"

#include "recorder/base/folder-access.h"
#include "recorder/base/recorder.h"
#include "recorder/base/waking.h"
#include "recorder/sessions.h"

#include <errno.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const TmStandbyFile *file;
static _Atomic uint32_t answered; /* the last turn that was joined, or tried */
static bool has_sleeper;

static bool is_waiting(uint32_t turn)
{
  return turn % 2 == 1 && turn != answered;
}

static void *sleep_and_wake(void *unused)
{
  uint32_t tried = 0;
  for (unsigned n_tries = 0;; n_tries++) {
    uint32_t turn = file->turn;
    if (!is_waiting(turn)) {
      /* Where a sandbox forbids the wait, it looks now and then. */
      if (syscall(SYS_futex, &file->turn, FUTEX_WAIT, turn, NULL) < 0 && errno != EAGAIN)
        tm_waking_rest(UINT_MAX);
      continue;
    }
    n_tries = turn == tried ? n_tries : 0;
    tried = turn;
    /* A program that is at work needs no waking. */
    if (tm_recorder.phase != TM_PHASE_RECORDING)
      tm_wake_program(n_tries > 0);
    tm_waking_rest(n_tries);
  }
  return NULL;
}

static void join(TmArrival arrival)
{
  static char folder[sizeof file->folder], pass[sizeof file->pass];
  uint32_t turn = file ? file->turn : 0;
  if (!is_waiting(turn))
    return;
  memcpy(folder, file->folder, sizeof folder - 1);
  memcpy(pass, file->pass, sizeof pass - 1);
  atomic_thread_fence(memory_order_acquire);
  if (file->turn != turn)
    return;
  answered = turn;
  tm_session_begin(folder, pass, arrival);
}

void tm_standby_start(const char *path, const char *pass)
{
  file = tm_access_map_standby(path, pass);
  join(TM_ARRIVAL_ON_STANDBY);
  tm_standby_keep_sleeper();
}

bool tm_standby_after_fork(void)
{
  has_sleeper = false;
  return file != NULL;
}

void tm_standby_keep_sleeper(void)
{
  if (file && !has_sleeper)
    has_sleeper = tm_start_own_thread(sleep_and_wake, NULL);
}

void tm_standby_join(void)
{
  /* No hook fires inside another, so the sources' checks of theirs would fail. */
  if (!tm_vm_is_in_hook())
    join(TM_ARRIVAL_LATE);
}
