/* The sampled objects that are still alive. The table marks none of them. It learns of their deaths
 * from Ruby's mark bits as each GC finishes marking, so it never holds an object that is being
 * swept, or one whose references have been. */
#pragma once

#include "recorder/objects/sites.h"

typedef struct {
  VALUE object;
  uint32_t id;         /* from 1, rising through the table */
  uint32_t class_name; /* the number of its text */
  TmSiteShare share;
  uint8_t calm; /* it is measured again at one look in 2 to this power */
  bool is_measured;
  bool has_settled;  /* an earlier look has seen it, so it has been initialised */
  bool has_survived; /* a GC */
  bool is_old;       /* only a major GC can free it */
} TmFollowed;

/* The whole table. Call with the GVL, outside any stall; a forked child that has not begun to
 * record gets its parent's. Empty once objects have ceased to be followed. Some may be garbage that
 * no GC has found yet. */
const TmFollowed *tm_followed_objects(size_t *count);

/* Writes the present size of each. Call at a safe point, such as the job, without the lock. It may
 * run native gems' code. */
void tm_followed_measure_all(void);

/* About how much memory the table and the sites take. Safe from any thread. */
uint64_t tm_followed_bytes(void);

/* The rest is for objects.c. */

/* `to_the_end`: objects stay until they die, rather than until they are measured. */
bool tm_followed_init(bool to_the_end);
void tm_followed_begin(void); /* in each process */
void tm_followed_stop(void);

void tm_followed_prepare(void); /* once, before any session */

/* From 0 to 1. */
float tm_followed_fullness(void);

uint32_t tm_followed_next_id(void);
void tm_followed_add(VALUE object, uint32_t class_name, TmSiteShare share);

/* Measures those that are due. Returns whether any are left. As tm_followed_measure_all(). */
bool tm_followed_look(void);

/* Inside the GC hook. */
void tm_followed_end_marking(void);

/* Deaths are no longer reported, since the program's end is what causes them. */
void tm_followed_note_exit(void);

/* Empties the table, and says that objects were followed until now. */
void tm_followed_end(void);
bool tm_followed_has_ended(void);
