#include "recorder/base/recorder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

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
  return memory;
}
