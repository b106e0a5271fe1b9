/* The answers to "why does memory grow?". */
#pragma once

#include <glib.h>

typedef enum {
  TM_MEMORY_UNKNOWN, /* it was seen too briefly to tell */
  TM_MEMORY_STEADY,
  TM_MEMORY_GROWING, /* and the data cannot say why */
  TM_MEMORY_FRAGMENTATION,
  TM_MEMORY_NATIVE,
  TM_MEMORY_RETAINED, /* objects are kept, counting the buffers that they own */
  TM_MEMORY_UNCOLLECTED,
} TmMemoryAnswer;

/* As in JSON; indexed by TmMemoryAnswer. */
extern const char *const TM_MEMORY_ANSWER_IDS[];

static inline gboolean tm_memory_grows(TmMemoryAnswer answer)
{
  return answer > TM_MEMORY_STEADY;
}
