/* Times every GC from Ruby's five GC events, and tells the other sources of its stalls. */
#pragma once

/* For a stall whose end went unannounced. Its GC stays unfinished. */
void tm_gc_events_abandon_stall(void);
