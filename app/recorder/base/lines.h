/* The line that a frame is running. Works in any hook, for any thread's frame. */
#pragma once

#include "recorder/base/methods.h"

/* Call as tm_vm_check_layout(), once that has passed. If this check fails, no frame has a line. */
void tm_lines_check_layout(void);

/* The line of `method`'s file at which `pc` lies in the frame's code. 0 for a C method, for a `pc`
 * outside that code, as YJIT leaves some, and for code that eval took from another file. */
uint32_t tm_frame_line(const TmVmFrame *frame, const void *pc, TmMethodId method);

/* Starts to fetch what tm_frame_line() will look at for `pc`. */
void tm_lines_prefetch(const void *pc);
