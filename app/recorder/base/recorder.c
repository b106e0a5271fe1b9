#include "recorder/base/recorder.h"

#include <stdlib.h>
#include <string.h>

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
