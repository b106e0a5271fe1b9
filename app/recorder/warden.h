/* A thread that attends a session which the program is meant to outlast. It wakes the program for
 * the ticker, which cannot, and at the end until the hooks have been removed. It also stands for
 * the process's life, since any Ruby thread but the main one may end first. */
#pragma once

#include <stdbool.h>

bool tm_warden_start(void);
bool tm_warden_is_there(void);

/* Has it wake the program once. The second has it go on with that, until it is dismissed. */
void tm_warden_ring(void);
void tm_warden_insist(void);

/* Once the spool is closed; also in a forked child, which has none. */
void tm_warden_dismiss(void);
