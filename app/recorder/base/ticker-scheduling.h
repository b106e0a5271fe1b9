/* Has the ticker wake on time. One that must wait for the program to give up the processor sees
 * only the program's waits, and misses the short work between them. Nothing here needs a privilege
 * or touches the program's own threads. */
#pragma once

/* These two are for the ticker. */
void tm_scheduling_start(void);
void tm_scheduling_keep_apart(void);

/* From a thread that is running Ruby code. */
void tm_scheduling_note_program(void);
