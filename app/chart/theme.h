/* Chart colours. Each has one meaning in the whole application. Those that share a chart stay
 * distinct under the common kinds of colour blindness. */
#pragma once

#include "format/states.h"

#include <glib.h>

typedef struct {
  double red, green, blue, alpha;
} TmColor;

typedef enum {
  TM_COLOR_WALL,
  TM_COLOR_MARK,
  TM_COLOR_SWEEP,
  TM_COLOR_COMPACT,
  TM_COLOR_PAUSE, /* what the phases leave of it */
  TM_COLOR_CPU,
  TM_COLOR_MAJOR,
  TM_COLOR_HEAP,
  TM_COLOR_RSS,
  TM_COLOR_COLLECTING, /* collection is ON; collectors differ by its shades */
  TM_COLOR_UNRECORDED,
  TM_COLOR_OWN_CODE, /* this and the next two are frames of a flame graph */
  TM_COLOR_LIBRARY,
  TM_COLOR_GC_FRAME, /* also a thread's time stalled by GC */
  TM_COLOR_MATCH,    /* of a search */
  TM_COLOR_BASE,     /* this and the next are the runs that are compared */
  TM_COLOR_NEW,
  TM_COLOR_RUNNING, /* this and the next four are states of a thread */
  TM_COLOR_DESCHEDULED,
  TM_COLOR_GVL, /* also the frame of a wait for it */
  TM_COLOR_BLOCKED,
  TM_COLOR_WAITING,
  TM_COLOR_REQUEST,
  TM_COLOR_QUERY,
  TM_COLOR_LESS, /* this and the next are changes of time in a differential flame graph */
  TM_COLOR_MORE,
  TM_COLOR_FREE_SLOTS, /* this and the next three are parts of memory, with TM_COLOR_HEAP */
  TM_COLOR_MALLOC_USED,
  TM_COLOR_MALLOC_FREE,
  TM_COLOR_OTHER_MEMORY,
  TM_COLOR_SHARED,  /* the part of TM_COLOR_RSS that another process has too */
  TM_COLOR_NEUTRAL, /* histograms, and bars that stand for nothing above */
  TM_N_COLORS
} TmColorRole;

typedef struct {
  gboolean dark;
  gboolean high_contrast;
  TmColor background; /* libadwaita's view background */
  TmColor card;       /* of what floats above a chart */
  TmColor text;
  TmColor dim_text;
  TmColor grid;
  TmColor axis;
  TmColor accent; /* selection and focus */
  TmColor roles[TM_N_COLORS];
} TmTheme;

const TmTheme *tm_theme_get(gboolean dark, gboolean high_contrast);

/* An unknown state has the role of time that was not recorded. */
TmColorRole tm_thread_state_role(TmThreadState state);

/* The opaque colour that lies `share` (0 to 1) of the way between two. */
TmColor tm_color_mix(TmColor from, TmColor to, double share);

/* An opaque colour: `color` at `strength` (0 to 1) over the background. */
TmColor tm_theme_tint(const TmTheme *theme, TmColor color, double strength);

/* Black or white, whichever reads better on an opaque `fill`. */
TmColor tm_color_for_text_on(TmColor fill);

static inline TmColor tm_color_with_alpha(TmColor color, double alpha)
{
  color.alpha = alpha;
  return color;
}
