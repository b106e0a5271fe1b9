#include "chart/theme.h"

#include <math.h>

#define RGB(hex)                                                                \
  {                                                                             \
    ((hex) >> 16) / 255.0, (((hex) >> 8) & 255) / 255.0, ((hex)&255) / 255.0, 1 \
  }

static const TmTheme LIGHT = {
    .background = RGB(0xffffff),
    .card = RGB(0xffffff),
    .text = RGB(0x2e2e32),
    .dim_text = RGB(0x68686e),
    .grid = RGB(0xededf0),
    .axis = RGB(0xb8b8be),
    .accent = RGB(0x3584e4),
    .hues = {RGB(0x0072b2), RGB(0xe69f00), RGB(0x009e73), RGB(0xcc79a7), RGB(0x56b4e9),
             RGB(0xd55e00), RGB(0xd9cb28), RGB(0xa4a6ad)},
};

static const TmTheme DARK = {
    .dark = TRUE,
    .background = RGB(0x1e1e1e),
    .card = RGB(0x383838),
    .text = RGB(0xf2f2f2),
    .dim_text = RGB(0xb0b0b4),
    .grid = RGB(0x2f2f31),
    .axis = RGB(0x5e5e62),
    .accent = RGB(0x78aeed),
    .hues = {RGB(0x3a97d9), RGB(0xf0b232), RGB(0x2bbd92), RGB(0xdb8fba), RGB(0x94d3f7),
             RGB(0xf47b36), RGB(0xf0e442), RGB(0x7d7f86)},
};

static const TmTheme LIGHT_CONTRAST = {
    .high_contrast = TRUE,
    .background = RGB(0xffffff),
    .card = RGB(0xffffff),
    .text = RGB(0x000000),
    .dim_text = RGB(0x202020),
    .grid = RGB(0xc8c8c8),
    .axis = RGB(0x000000),
    .accent = RGB(0x1c5bb8),
    .hues = {RGB(0x00446e), RGB(0xc48200), RGB(0x00785a), RGB(0xa84d80), RGB(0x2b8fcc),
             RGB(0xb03c00), RGB(0x8f8500), RGB(0x76787e)},
};

static const TmTheme DARK_CONTRAST = {
    .dark = TRUE,
    .high_contrast = TRUE,
    .background = RGB(0x1e1e1e),
    .card = RGB(0x000000),
    .text = RGB(0xffffff),
    .dim_text = RGB(0xececec),
    .grid = RGB(0x505050),
    .axis = RGB(0xffffff),
    .accent = RGB(0x9cc7ff),
    .hues = {RGB(0x48a9f0), RGB(0xffd066), RGB(0x3fdcae), RGB(0xf2a6d2), RGB(0xb8e4ff),
             RGB(0xff9152), RGB(0xfff566), RGB(0x9fa1a8)},
};

const TmTheme *tm_theme_get(gboolean dark, gboolean high_contrast)
{
  if (high_contrast)
    return dark ? &DARK_CONTRAST : &LIGHT_CONTRAST;
  return dark ? &DARK : &LIGHT;
}

TmColor tm_theme_tint(const TmTheme *theme, TmColor color, double strength)
{
  TmColor base = theme->background;
  return (TmColor){base.red + (color.red - base.red) * strength,
                   base.green + (color.green - base.green) * strength,
                   base.blue + (color.blue - base.blue) * strength, 1};
}

TmColor tm_color_for_text_on(TmColor fill)
{
  double luminance =
      0.2126 * pow(fill.red, 2.2) + 0.7152 * pow(fill.green, 2.2) + 0.0722 * pow(fill.blue, 2.2);
  return luminance > 0.18 ? (TmColor){0, 0, 0, 1} : (TmColor){1, 1, 1, 1};
}
