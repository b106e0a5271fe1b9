/* Remembers the modules from which a collector's class inherits, since a method that one of them
 * gets later is that collector's too.
 *
 * A module is known by its name, or else by the address of its method table, so none is kept alive.
 * The price is that a new one can be taken for a dead one, and be watched needlessly. */
#pragma once

#include "recorder/base/vm.h"

/* How a module stands to a collector's class part, from far to near. */
typedef enum {
  TM_TIE_NONE,
  TM_TIE_POSSIBLE, /* it or an heir may be given the name unannounced */
  TM_TIE_ANCESTOR,
  TM_TIE_NAMED,
} TmTie;

void tm_ancestors_add(VALUE module, uint32_t collector, TmTie tie);
TmTie tm_ancestors_find(VALUE module, uint32_t collector);
void tm_ancestors_clear(void);
