/* Judges a process's sampled objects, line by line and all together. */
#pragma once

#include "analysis/memory/kept-bytes.h"
#include "analysis/memory/kept.h"

/* The process must have a census after its start. The result knows nothing of snapshots' sizes. */
TmKept tm_kept_lines_judge(const TmKeptObjects *objects, const TmCourse *course, TmInterval window);
