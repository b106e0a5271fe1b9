#include "recorder/base/recorder.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  OWN_STACK_SIZE = 256 << 10
};

TmRecorder tm_recorder = {.lock = PTHREAD_MUTEX_INITIALIZER};

void *tm_grow(void *memory, size_t old_size, size_t new_size)
{
  char *grown = realloc(memory, new_size);
  if (grown)
    memset(grown + old_size, 0, new_size - old_size);
  else
    tm_recorder.out_of_memory = true;
  return grown;
}

void *tm_reserve(size_t size)
{
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  // cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 for its file
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (memory == MAP_FAILED)
    return NULL;
  /* Otherwise Linux joins it to an arena of malloc's beside it, which the probes then miss. */
  madvise(memory, size, MADV_DONTDUMP);
  return memory;
}

void tm_wipe(void *table, size_t size)
{
  size_t page = (size_t)getpagesize();
  size_t head = -(uintptr_t)table % page;
  size_t whole = size > head ? (size - head) / page * page : 0;
  if (whole == 0 || madvise((char *)table + head, whole, MADV_DONTNEED) != 0) {
    memset(table, 0, size);
    return;
  }
  memset(table, 0, head);
  memset((char *)table + head + whole, 0, size - head - whole);
}

bool tm_start_own_thread(void *(*run)(void *data), void *data)
{
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, OWN_STACK_SIZE);

  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  bool started = pthread_create(&thread, &attributes, run, data) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}
