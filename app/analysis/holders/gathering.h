/* Cuts the tree of paths into holders, at the places where objects gather. */
#pragma once

#include "analysis/holders/path-changes.h"

/* For each path, the path of the holder that it belongs to: itself or one above it. */
guint32 *tm_gather_paths(const TmPathChanges *changes);
