/* What the timeline says in words. Everything is translated, and follows the locale. */
#pragma once

#include "chart/timeline/track.h"

const char *tm_timeline_x_title(const TmTimeline *timeline, gboolean by_number);

/* Sentences on what the chart leaves out or cannot know; possibly none. */
GStrv tm_timeline_notes(const TmTimeline *timeline);

/* Whether the file has only CPU time, so that recording the program would show more. */
gboolean tm_timeline_lacks_wall(const TmTimeline *timeline);

/* For a screen reader: the chosen GC, and what is in view. */
char *tm_timeline_describe(const TmTimeline *timeline, const TmTimelineView *view);
