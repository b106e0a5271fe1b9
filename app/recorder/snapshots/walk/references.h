/* The references of the object in hand. Ruby's marking says which there are. Names are only
 * attached to those, so a name read from the wrong place adds nothing to the graph. */
#pragma once

#include "recorder/snapshots/walk/packer.h"
#include "recorder/snapshots/walk/reached.h"

/* Its number, which is new if the walk had not found it. 0 for what is no part of the graph. */
uint32_t tm_reach(VALUE object);

/* Takes that object in hand, and reaches all that it holds. Returns its bytes. */
uint64_t tm_references_gather(uint32_t holder);

/* Does nothing, and returns NULL, unless the object in hand holds `target`. */
TmReached *tm_references_name(VALUE target, uint32_t link);

const TmPackedReference *tm_references(size_t *count);

/* Gives in turn what inline caches point at, which the references leave out; then 0. */
VALUE tm_references_next_cached(void);
