/* Finds a leak beneath batches that come and go, by the births of the objects that last. Those of a
 * leak are spread over the whole run, while what a cache or a batch has at the end is recent. */
#pragma once

#include "analysis/memory/course.h"

/* `changes` are one line's TmKeptChanges, and `proof` is the time of its last census. Sets `error`
 * to that of the gain, from TM_RISE_UNCLEAR on. */
TmRise tm_lasting_judge(const TmCourse *course, const GArray *changes, TmInterval window,
                        double proof, double *error);

/* A String or Array that is appended to doubles its room ever more rarely, and so seems to have
 * levelled off. Resident memory shows whether that room is still being filled. */
TmRise tm_lasting_judge_buffers(const TmCourse *course, const GArray *changes, TmInterval window);
