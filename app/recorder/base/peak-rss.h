/* The most memory that the process has had resident during the session, in bytes; 0 if unknown.
 *
 * Linux keeps only the peak of its whole life, and resetting that would show in the program. Until
 * a session that began late sets a new one, the highest reading stands for it. */
#pragma once

#include <stdint.h>

void tm_peak_rss_begin(void);
uint64_t tm_peak_rss(void);

/* What is resident now, which counts as a reading. */
uint64_t tm_rss_read(void);
