/* The columns of figures that stand before the lines of one source file. */
#pragma once

#include "analysis/profile/line-profile.h"
#include "analysis/profile/source.h"

/* Puts the figures of `file`'s lines before `texts`, which has one for each of `source->lines`, and
 * fills in the heading, the heat and the figures in words. */
void tm_source_add_margin(TmSourceFile *source, GPtrArray *texts, const TmLineProfile *profile,
                          const char *file);
