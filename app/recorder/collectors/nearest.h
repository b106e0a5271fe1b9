/* Finds the real method whose name is closest to a collector that never matched. */
#pragma once

/* Looks through every class, also for methods that were missed, so it is for the end of a run. */
void tm_nearest_report(void);
