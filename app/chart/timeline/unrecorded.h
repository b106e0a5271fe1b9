/* Shading for the stretches in which an empty chart does not mean that no GC ran. */
#pragma once

#include "chart/timeline/timeline.h"

/* Where processes differ, the later one of these holds. */
typedef enum {
  TM_UNRECORDED_ABSENT, /* before a process's recording began, or after it ended or was cut */
  TM_UNRECORDED_PAUSED,
  TM_UNRECORDED_OFF,
  TM_RECORDED,
  TM_UNRECORDED_MISSING, /* GCs ran that the data lacks */
} TmUnrecorded;

typedef struct {
  double left, right; /* pixels */
  TmUnrecorded reason;
} TmShade;

/* TmShades from left to right, to the nearest `step` pixels; none if that series is hidden.
 * `process` is TM_NONE for all, and `gaps` are its own, from tm_gc_gaps_unite(). Time in which
 * collection was OFF is not shaded while uncollected GCs are shown. */
GArray *tm_shades_find(const TmTimeline *timeline, const TmAxis *x, gboolean by_number, int step,
                       guint32 process, const GArray *gaps);

/* Likewise for `count` processes from `first` on, taken together. */
GArray *tm_shades_find_among(const TmTimeline *timeline, const TmAxis *x, gboolean by_number,
                             int step, guint32 first, guint32 count, const GArray *gaps);

/* A translated phrase, such as "collection was OFF". */
const char *tm_unrecorded_describe(TmUnrecorded reason);

void tm_paint_shades(TmPainter *painter, const GArray *shades, TmRect plot);

/* Adds a line if the pixel is shaded. */
void tm_card_add_shade(GArray *card, const GArray *shades, double x);
