/* Figures of Ruby's heap that no single GC's record has. They are written at the pace of the
 * readings of resident memory, so they cost a busy program next to nothing. */
#pragma once

#include <stdint.h>

/* At load time. */
void tm_heap_figures_prepare(void);

/* In each process, before its first GC. */
void tm_heap_figures_begin(void);

/* From the GC hook. */
void tm_heap_figures_begin_stall(uint64_t malloc_increase);
void tm_heap_figures_end_stall(void);
void tm_heap_figures_begin_gc(void);

/* The first is safe from any thread. The second then writes the figures, and whether GC is
 * disabled, as the third does at once. Call those on a Ruby thread, outside any hook or lock. */
void tm_heap_figures_want_look(void);
void tm_heap_figures_job(void);
void tm_heap_figures_look(void);

/* At exit, once Ruby has dropped the program's TracePoints: only a Ruby method tells these. */
void tm_heap_figures_write_pools(void);
