/* How full the table of nodes, or that of methods, is. Renumbering empties them before they fill.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t capacity;
  uint64_t not_before; /* a time */
} TmRoom;

/* A table gets `usual` entries, unless TIDEMARK_TEST_TABLE_SIZE asks for fewer. That is for tests,
 * which can then fill it in a moment. */
TmRoom tm_room_new(uint32_t usual);

/* Whether a table with `used` entries has room for one more. If it is nearly full, this requests
 * the job, which should then renumber. Works in any hook. */
bool tm_room_admits(const TmRoom *room, uint32_t used);

/* Whether that was asked for since the last tm_room_note_renumbering(). */
bool tm_room_is_short(void);
void tm_room_stop(void);

/* A renumbering that began at `start` has left `kept` entries in the table. */
void tm_room_note_renumbering(TmRoom *room, uint32_t kept, uint64_t start);
