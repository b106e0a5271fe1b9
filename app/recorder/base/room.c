#include "recorder/base/room.h"

#include "recorder/base/job-requests.h"
#include "recorder/base/recorder.h"

#include <stdlib.h>

enum {
  SPARE_PARTS = 4,  /* one part in this many is for what is added until the job runs */
  COST_RATIO = 100, /* renumbering that frees little may take one part in this many of the run */
};

static bool is_short;

TmRoom tm_room_new(uint32_t usual)
{
  const char *text = getenv("TIDEMARK_TEST_TABLE_SIZE");
  unsigned long size = text ? strtoul(text, NULL, 10) : 0;
  return (TmRoom){size > 0 && size < usual ? (uint32_t)size : usual};
}

bool tm_room_admits(const TmRoom *room, uint32_t used)
{
  if (used >= room->capacity - room->capacity / SPARE_PARTS && tm_now() >= room->not_before) {
    is_short = true;
    tm_job_request();
  }
  return used < room->capacity;
}

bool tm_room_is_short(void)
{
  return is_short;
}

void tm_room_stop(void)
{
  is_short = false;
}

/* Stacks that are all in use at once would fill the table again straight away. */
void tm_room_note_renumbering(TmRoom *room, uint32_t kept, uint64_t start)
{
  uint64_t now = tm_now();
  room->not_before = kept > room->capacity / 2 ? now + (now - start) * COST_RATIO : 0;
  is_short = false;
}
