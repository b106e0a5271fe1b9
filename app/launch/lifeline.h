/* Has a session's processes stop recording when the launcher dies: see `needs_launcher` in
 * format/spool.h. A mutex belongs to a thread, so one is started just to hold it. */
#pragma once

#include "format/spool.h"

typedef struct TmLifeline TmLifeline;

/* Before any process joins. `control` must outlive the lifeline. */
TmLifeline *tm_lifeline_hold(TmControl *control);

/* To the processes, this looks like the launcher's death. */
void tm_lifeline_release(TmLifeline *lifeline);
