/* Finds the threads that are there when a session begins, and the fibers that they are in. */
#pragma once

#include <stdbool.h>

void tm_adoption_prepare(void);

/* Adds the main Ractor's, but for the recorder's own. Runs Ruby code. False if out of memory. */
bool tm_adopt_threads(void);
