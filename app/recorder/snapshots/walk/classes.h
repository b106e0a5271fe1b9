/* Says what each object is, and packs each such class when it first occurs. */
#pragma once

#include "recorder/snapshots/walk/reached.h"

uint32_t tm_packed_class_of(VALUE object, TmRole role);
