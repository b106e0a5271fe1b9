/* Judges the sizes of a process's heap snapshots, which are exact but few. */
#pragma once

#include "analysis/memory/course.h"

/* Bytes. A smaller rise in all kept objects together is none. */
#define TM_MIN_KEPT_GAIN 1e6

/* TmPoint: those after its boot, up to that time. */
GArray *tm_snapshot_sizes_new(const TmCourse *course, double until);

/* From the one nearest the end of warming up. */
TmRise tm_snapshot_sizes_judge(const TmCourse *course, const GArray *points, TmInterval window);

/* The work between two times, by the best measure at hand: allocations, CPU time or time. */
double tm_course_work(const TmCourse *course, double from, double to);
