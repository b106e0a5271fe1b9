/* Finds the program's Rack applications, and learns the words of their routes. */
#pragma once

#include "recorder/frameworks/watched.h"

extern const TmHandler TM_TAKES_APP;    /* a server's method, with the application */
extern const TmHandler TM_BUILDER_RUN;  /* the innermost application */
extern const TmHandler TM_RETURNS_APP;  /* the outermost middleware */
extern const TmHandler TM_TAKES_MOUNTS; /* a Hash of paths and applications */

/* Watches `call(env)` of a class or module that routes by itself, whatever serves it. `body` is the
 * code of its `class` statement, or 0. */
void tm_rack_apps_inspect(VALUE module, VALUE body);

/* Watches the applications that servers and builders were given before the session. It walks the
 * whole heap. */
void tm_rack_apps_find_served(void);
