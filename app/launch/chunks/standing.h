/* The records of one process image that still hold: its FACT and OPEN records, as
 * format/record-types.h says, in the order in which they first came. */
#pragma once

#include "launch/chunks/append.h"

typedef enum {
  TM_RECORD_KIND_EVENT,
  TM_RECORD_KIND_FACT,
  TM_RECORD_KIND_OPEN,
} TmRecordKind;

typedef struct {
  TmRecordKind kind;
  const char *roles; /* NULL for a type that is unknown */
  TmRecordType ends;
} TmRecordRule;

extern const TmRecordRule TM_RECORD_RULES[256];

typedef struct TmStanding TmStanding;

TmStanding *tm_standing_new(void);
void tm_standing_free(TmStanding *standing);

/* Takes each of the image's records in turn, with the number of the chunk that holds it. */
void tm_standing_note(TmStanding *standing, TmRecordType type, TmFields fields, guint64 chunk);

/* Appends those of one kind that last came in `first_chunk` or later. */
void tm_standing_list(const TmStanding *standing, TmRecordKind kind, guint64 first_chunk,
                      GByteArray *records);

/* The earliest start, from `since` on, of a request or call that is open; G_MAXUINT64 if none. */
guint64 tm_standing_find_open_start(const TmStanding *standing, guint64 since);
