/* The recorder's hooks on hand-overs of the GVL, which Ruby has from 3.2. Call these without the
 * recorder's lock: a change waits for every thread that is inside such a hook. */
#pragma once

#include "recorder/base/ruby-api.h"

typedef void TmGvlHook(uint32_t event, const VALUE *thread, void *unused);

/* Gives up the GVL for a moment. */
void tm_gvl_hooks_prepare(void);

/* Does nothing if Ruby has it already. */
void tm_gvl_hooks_add(TmGvlHook *hook, uint32_t events);

/* Removes them all, except in a forked child where that could hang. */
void tm_gvl_hooks_stop(void);
