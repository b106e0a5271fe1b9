/* Hands the recording's files to those of its processes that cannot open them (see
 * format/spool.h). It answers on a thread of its own. */
#pragma once

#include "launch/folder.h"

typedef struct TmDoor TmDoor;

/* NULL where the system allows no such socket. `folder` must outlive the door. */
TmDoor *tm_door_open(TmFolder *folder);
void tm_door_close(TmDoor *door);

/* The value for TM_PASS_VARIABLE. */
const char *tm_door_get_pass(const TmDoor *door);
