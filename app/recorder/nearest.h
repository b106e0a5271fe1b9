/* Finds the real method whose name is closest to a collector that never matched. */
#pragma once

/* Looks through every class, so it is for the end of a run. Runs Ruby code. */
void tm_nearest_report(void);
