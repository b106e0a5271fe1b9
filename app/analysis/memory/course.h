/* The series by which one process's memory is judged, and the judging of any series of its life. */
#pragma once

#include "analysis/lives.h"
#include "analysis/memory/rise.h"

/* A smaller rise in resident memory, or in the number of objects, is none. */
#define TM_MIN_GROWTH_BYTES 8e6
#define TM_MIN_GROWTH_OBJECTS 25000
#define TM_BYTES_PER_SLOT 40
/* More than this for each new survivor, and the survivors' number does not tell the story. */
#define TM_MOST_BYTES_PER_SURVIVOR 2000

typedef struct {
  const TmSession *session;
  const TmLife *life;
  const GArray *counters; /* NULL unless they follow both resident memory and the heap */
  GArray *resident, *survivors, *majors, *cpu, *allocated; /* TmPoint; may be empty */
  TmGcField live_field;
} TmCourse;

/* Borrows both. */
TmCourse tm_course_gather(const TmSession *session, const TmLife *life);
void tm_course_clear(TmCourse *course);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmCourse, tm_course_clear)

GArray *tm_points_new(void);
void tm_points_add(GArray *points, double time, double size);

/* The points after `from`, until `to`. */
guint tm_count_within(const GArray *points, double from, double to);
/* NAN without points. */
double tm_gain_within(const GArray *points, double from, double to);

TmRiseGrid tm_grid_by_time(TmInterval window);
/* `totals` are of the work done so far, by any measure. */
TmRiseGrid tm_grid_by_work(const GArray *totals, TmInterval window);

/* Their running total, as TmPoint; NULL where they are no measure of work. */
const GArray *tm_course_allocations(const TmCourse *course, TmInterval window);

/* As tm_rise_judge(), by time, CPU time and allocations: a server leaks as it works, which may be
 * in bursts, or may have stopped long before the end. A rise that was over before the last quarter
 * of the allocations or of the requests is none. */
TmRise tm_course_judge(const TmCourse *course, const GArray *points, TmInterval window,
                       double least);

/* That last rule alone. A gain of less than `noise` is none. */
void tm_course_excuse_if_over(const TmCourse *course, const GArray *points, TmInterval window,
                              double noise, TmRise *rise);

/* Whether the session saw only a brief or idle stretch of a longer life. That can show a leak, but
 * cannot rule one out. */
gboolean tm_course_is_glimpse(const TmCourse *course);

/* The first requests after a boot still load code and fill caches. */
void tm_course_doubt_if_soon_after_boot(const TmCourse *course, TmRise *rise);

/* Seen on its own, a table that is built in one go rises as steadily as a leak. */
void tm_course_excuse_if_setting_up(const TmCourse *course, const GArray *points, TmRise *rise);
