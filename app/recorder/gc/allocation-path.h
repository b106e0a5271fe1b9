/* Ruby 3.1 and 3.2 take a lock for every new object while any GC hook is set, although only an
 * allocation hook needs that; 3.3 tells the two apart. One flag decides it and means nothing else,
 * so the recorder clears that flag. It is the only private state of Ruby's that it writes, and it
 * is left alone unless it is seen to rise with the recorder's own hook. */
#pragma once

#include <stdint.h>

/* Call these just before and just after the hook for `events` is added. */
void tm_allocation_path_find(void);
void tm_allocation_path_confirm(uint32_t events);

/* Ruby sets the flag anew whenever a hook comes or goes. Call inside a GC. */
void tm_allocation_path_keep_fast(void);
