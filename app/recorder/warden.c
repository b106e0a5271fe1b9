#include "recorder/warden.h"

#include "recorder/base/recorder.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/waking.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A warden may linger into the next session, so each knows its own number. */
static atomic_uintptr_t on_duty; /* 0 for none */
static uintptr_t n_started;
static _Atomic uint32_t bell;
static atomic_bool is_rung, insists;

static void *run(void *data)
{
  uintptr_t number = (uintptr_t)data;
  tm_lock();
  TmSpoolHeader *life = on_duty == number ? tm_spool_hold_life() : NULL;
  tm_unlock();
  for (unsigned n_tries = 0;;) {
    uint32_t heard = bell;
    if (on_duty != number)
      break;
    if (insists || atomic_exchange(&is_rung, false)) {
      tm_wake_program(n_tries > 0);
      tm_waking_rest(insists ? n_tries : 0);
      n_tries = insists ? n_tries + 1 : 1;
    } else {
      syscall(SYS_futex, &bell, FUTEX_WAIT_PRIVATE, heard, NULL);
    }
  }
  tm_spool_release_life(life);
  return NULL;
}

static void sound_bell(void)
{
  bell++;
  syscall(SYS_futex, &bell, FUTEX_WAKE_PRIVATE, INT_MAX);
}

bool tm_warden_start(void)
{
  is_rung = insists = false;
  on_duty = ++n_started;
  if (!tm_start_own_thread(run, (void *)n_started))
    on_duty = 0;
  return tm_warden_is_there();
}

bool tm_warden_is_there(void)
{
  return on_duty != 0;
}

void tm_warden_ring(void)
{
  is_rung = true;
  if (tm_warden_is_there())
    sound_bell();
}

void tm_warden_insist(void)
{
  insists = true;
  tm_warden_ring();
}

void tm_warden_dismiss(void)
{
  if (atomic_exchange(&on_duty, 0))
    sound_bell();
}
