/* Says how the object in hand holds each thing, as Ruby code would put it. */
#pragma once

#include "recorder/snapshots/walk/reached.h"

void tm_name_references(VALUE holder, TmRole role);
