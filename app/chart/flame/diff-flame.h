/* A differential flame graph: one side's tree, coloured by how each stack changed. */
#pragma once

#include "analysis/comparison/stack-diff.h"
#include "chart/flame/flame.h"
#include "chart/image.h"

/* For a flame graph of `side->profile`. */
TmFlameColors tm_diff_flame_colors(const TmDiffSide *side);

/* Both sides' graphs, the new one first, so that what has vanished shows too. */
gboolean tm_diff_flame_write_image(FILE *stream, TmImageFormat format, const TmStackDiff *diff,
                                   GError **error);
