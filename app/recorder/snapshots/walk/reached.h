/* The objects that the walk has found, numbered from 1 in that order, which is also its queue. */
#pragma once

#include "recorder/snapshots/walk/ruby-heap.h"

/* What its holder uses a Hash for. */
typedef enum {
  TM_ROLE_NONE,
  TM_ROLE_SET,    /* its keys are a Set's elements */
  TM_ROLE_LOCALS, /* its keys name a thread's or a fiber's variables */
} TmRole;

typedef struct {
  VALUE address;
  uint32_t position; /* among the references of the last holder that had it */
  uint8_t role;
  bool is_root;
} TmReached;

enum {
  TM_SMALLEST_SLOT = 40
};

uint32_t tm_reached_count(void);

/* Valid until the next is added. */
TmReached *tm_reached(uint32_t number);

/* 0 unless an object has been found in that slot. Any word may be passed; it is not followed. */
uint32_t tm_reached_number(VALUE address);

uint32_t tm_reached_add(VALUE object);

/* Makes `part` count as the object that has that number. */
void tm_reached_merge(VALUE part, uint32_t number);
