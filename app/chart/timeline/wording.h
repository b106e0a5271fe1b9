/* What the timeline says in words. Everything is translated, and follows the locale. */
#pragma once

#include "chart/timeline/timeline.h"

const char *tm_timeline_x_title(const TmTimeline *timeline, gboolean by_number);

/* Sentences on what the chart leaves out or cannot know; possibly none. */
GStrv tm_timeline_notes(const TmTimeline *timeline);
