/* Chart colours. Hues come from Okabe and Ito's palette, which stays distinct under the common
 * kinds of colour blindness; charts also tell their series apart by shape or position. */
#pragma once

#include <glib.h>

typedef struct {
  double red, green, blue, alpha;
} TmColor;

typedef enum {
  TM_HUE_BLUE,
  TM_HUE_ORANGE,
  TM_HUE_GREEN,
  TM_HUE_PURPLE,
  TM_HUE_SKY,
  TM_HUE_RED,
  TM_HUE_YELLOW,
  TM_HUE_GREY,
  TM_N_HUES
} TmHue;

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
  TmColor hues[TM_N_HUES];
} TmTheme;

const TmTheme *tm_theme_get(gboolean dark, gboolean high_contrast);

/* An opaque colour: `color` at `strength` (0 to 1) over the background. */
TmColor tm_theme_tint(const TmTheme *theme, TmColor color, double strength);

/* Black or white, whichever reads better on an opaque `fill`. */
TmColor tm_color_for_text_on(TmColor fill);

static inline TmColor tm_color_with_alpha(TmColor color, double alpha)
{
  color.alpha = alpha;
  return color;
}
