/* Appends records to this process image's file. It is memory-mapped, so a record survives the
 * process however that ends. All of these need the recorder's lock. */
#pragma once

#include "format/record.h"
#include "format/spool.h"

bool tm_spool_open(void);
void tm_spool_close(void);

/* From now on the launcher takes the calling thread's end for the process image's. What it returns
 * may be NULL. Once the spool is closed, the same thread may release that, without the lock. */
TmSpoolHeader *tm_spool_hold_life(void);
void tm_spool_release_life(TmSpoolHeader *held);

/* In a forked child: lets go of the parent's file without touching it. */
void tm_spool_detach(void);

bool tm_spool_has_failed(void);

/* The fields are the numbers, then those of the two texts that are not NULL. */
void tm_spool_write(TmRecordType type, const uint64_t *numbers, size_t n_numbers, const char *text,
                    const char *second_text);

#define TM_NUMBERS(...) \
  (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)
#define TM_WRITE(type, ...) tm_spool_write(type, TM_NUMBERS(__VA_ARGS__), NULL, NULL)

/* Writes a notice with `count`, if that differs from `*written`. */
void tm_spool_write_tally(TmNotice notice, uint64_t count, uint64_t *written);

/* Takes the lock itself. */
void tm_spool_notice(TmNotice notice, uint64_t number, const char *text);
