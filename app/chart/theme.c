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
    .roles =
        {
            [TM_COLOR_WALL] = RGB(0x4b2a85),        [TM_COLOR_MARK] = RGB(0x0072b2),
            [TM_COLOR_SWEEP] = RGB(0xe69f00),       [TM_COLOR_COMPACT] = RGB(0xc9649b),
            [TM_COLOR_PAUSE] = RGB(0xb0b2b8),       [TM_COLOR_CPU] = RGB(0x56b4e9),
            [TM_COLOR_MAJOR] = RGB(0xd55e00),       [TM_COLOR_HEAP] = RGB(0x009e73),
            [TM_COLOR_RSS] = RGB(0x7a4a1e),         [TM_COLOR_COLLECTING] = RGB(0x93b023),
            [TM_COLOR_UNRECORDED] = RGB(0xd9d2bc),  [TM_COLOR_OWN_CODE] = RGB(0xf5d547),
            [TM_COLOR_LIBRARY] = RGB(0xa9c8e8),     [TM_COLOR_GC_FRAME] = RGB(0xe88f85),
            [TM_COLOR_MATCH] = RGB(0xd81bc0),       [TM_COLOR_BASE] = RGB(0x4f6273),
            [TM_COLOR_NEW] = RGB(0x00a9b5),         [TM_COLOR_RUNNING] = RGB(0x26803a),
            [TM_COLOR_DESCHEDULED] = RGB(0x8fdcae), [TM_COLOR_GVL] = RGB(0x8855e4),
            [TM_COLOR_BLOCKED] = RGB(0xcdd9e3),     [TM_COLOR_WAITING] = RGB(0xb5a6d6),
            [TM_COLOR_REQUEST] = RGB(0x3f51a8),     [TM_COLOR_QUERY] = RGB(0x7d6a00),
            [TM_COLOR_LESS] = RGB(0x4f8ff7),        [TM_COLOR_MORE] = RGB(0xe0343c),
            [TM_COLOR_FREE_SLOTS] = RGB(0xb0dedb),  [TM_COLOR_MALLOC_USED] = RGB(0x2f5898),
            [TM_COLOR_MALLOC_FREE] = RGB(0x86d9ff), [TM_COLOR_OTHER_MEMORY] = RGB(0xd99a5a),
            [TM_COLOR_SHARED] = RGB(0xe3bc96),      [TM_COLOR_NEUTRAL] = RGB(0x857c6e),
        },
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
    .roles =
        {
            [TM_COLOR_WALL] = RGB(0xc9b3ff),        [TM_COLOR_MARK] = RGB(0x2f8fd6),
            [TM_COLOR_SWEEP] = RGB(0xf0b232),       [TM_COLOR_COMPACT] = RGB(0xda6eac),
            [TM_COLOR_PAUSE] = RGB(0x74767d),       [TM_COLOR_CPU] = RGB(0x7fd9ec),
            [TM_COLOR_MAJOR] = RGB(0xf47b36),       [TM_COLOR_HEAP] = RGB(0x2bbd92),
            [TM_COLOR_RSS] = RGB(0xb98a5e),         [TM_COLOR_COLLECTING] = RGB(0xb3d13f),
            [TM_COLOR_UNRECORDED] = RGB(0x5a5340),  [TM_COLOR_OWN_CODE] = RGB(0xc9b23a),
            [TM_COLOR_LIBRARY] = RGB(0x4a6d94),     [TM_COLOR_GC_FRAME] = RGB(0xb05a50),
            [TM_COLOR_MATCH] = RGB(0xf75ce4),       [TM_COLOR_BASE] = RGB(0xa9bec7),
            [TM_COLOR_NEW] = RGB(0x14a0b0),         [TM_COLOR_RUNNING] = RGB(0x57c765),
            [TM_COLOR_DESCHEDULED] = RGB(0x206732), [TM_COLOR_GVL] = RGB(0x9766f0),
            [TM_COLOR_BLOCKED] = RGB(0x3d4a57),     [TM_COLOR_WAITING] = RGB(0x6c6294),
            [TM_COLOR_REQUEST] = RGB(0x7f95f0),     [TM_COLOR_QUERY] = RGB(0xe8d9a0),
            [TM_COLOR_LESS] = RGB(0x3d72f0),        [TM_COLOR_MORE] = RGB(0xf04a52),
            [TM_COLOR_FREE_SLOTS] = RGB(0x1f5f5e),  [TM_COLOR_MALLOC_USED] = RGB(0x67aaff),
            [TM_COLOR_MALLOC_FREE] = RGB(0x344178), [TM_COLOR_OTHER_MEMORY] = RGB(0xe8a575),
            [TM_COLOR_SHARED] = RGB(0x6a4428),      [TM_COLOR_NEUTRAL] = RGB(0xa39a8a),
        },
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
    .roles =
        {
            [TM_COLOR_WALL] = RGB(0x2e0f5e),        [TM_COLOR_MARK] = RGB(0x005a96),
            [TM_COLOR_SWEEP] = RGB(0xc48200),       [TM_COLOR_COMPACT] = RGB(0xa03372),
            [TM_COLOR_PAUSE] = RGB(0x81898c),       [TM_COLOR_CPU] = RGB(0x2b9fdc),
            [TM_COLOR_MAJOR] = RGB(0xb03c00),       [TM_COLOR_HEAP] = RGB(0x00785a),
            [TM_COLOR_RSS] = RGB(0x5a3010),         [TM_COLOR_COLLECTING] = RGB(0x6f8c00),
            [TM_COLOR_UNRECORDED] = RGB(0xb8ad8c),  [TM_COLOR_OWN_CODE] = RGB(0xe8c21a),
            [TM_COLOR_LIBRARY] = RGB(0x8db7e0),     [TM_COLOR_GC_FRAME] = RGB(0xe07a6e),
            [TM_COLOR_MATCH] = RGB(0xb0009c),       [TM_COLOR_BASE] = RGB(0x33434f),
            [TM_COLOR_NEW] = RGB(0x008794),         [TM_COLOR_RUNNING] = RGB(0x14631f),
            [TM_COLOR_DESCHEDULED] = RGB(0x5cba8a), [TM_COLOR_GVL] = RGB(0x7238c8),
            [TM_COLOR_BLOCKED] = RGB(0xb4c8d2),     [TM_COLOR_WAITING] = RGB(0x9a86c4),
            [TM_COLOR_REQUEST] = RGB(0x263890),     [TM_COLOR_QUERY] = RGB(0x766c0c),
            [TM_COLOR_LESS] = RGB(0x2f72f0),        [TM_COLOR_MORE] = RGB(0xd01425),
            [TM_COLOR_FREE_SLOTS] = RGB(0xafe7cb),  [TM_COLOR_MALLOC_USED] = RGB(0x2f5ba9),
            [TM_COLOR_MALLOC_FREE] = RGB(0x93d9ff), [TM_COLOR_OTHER_MEMORY] = RGB(0xd99a5a),
            [TM_COLOR_SHARED] = RGB(0xe3bc96),      [TM_COLOR_NEUTRAL] = RGB(0x645a4a),
        },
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
    .roles =
        {
            [TM_COLOR_WALL] = RGB(0xcbc7ff),        [TM_COLOR_MARK] = RGB(0x3f9ff0),
            [TM_COLOR_SWEEP] = RGB(0xffc84d),       [TM_COLOR_COMPACT] = RGB(0xf682c6),
            [TM_COLOR_PAUSE] = RGB(0x908b97),       [TM_COLOR_CPU] = RGB(0x8bf5f9),
            [TM_COLOR_MAJOR] = RGB(0xff9152),       [TM_COLOR_HEAP] = RGB(0x3fdcae),
            [TM_COLOR_RSS] = RGB(0xd1a273),         [TM_COLOR_COLLECTING] = RGB(0xc8ea4a),
            [TM_COLOR_UNRECORDED] = RGB(0x756b50),  [TM_COLOR_OWN_CODE] = RGB(0xe0cb45),
            [TM_COLOR_LIBRARY] = RGB(0x5a82b0),     [TM_COLOR_GC_FRAME] = RGB(0xc8685c),
            [TM_COLOR_MATCH] = RGB(0xff70f0),       [TM_COLOR_BASE] = RGB(0xc6d3da),
            [TM_COLOR_NEW] = RGB(0x20b8c8),         [TM_COLOR_RUNNING] = RGB(0x62e070),
            [TM_COLOR_DESCHEDULED] = RGB(0x227d41), [TM_COLOR_GVL] = RGB(0xa474ff),
            [TM_COLOR_BLOCKED] = RGB(0x4c5c6a),     [TM_COLOR_WAITING] = RGB(0x7a6caa),
            [TM_COLOR_REQUEST] = RGB(0x94a8ff),     [TM_COLOR_QUERY] = RGB(0xf5e8b8),
            [TM_COLOR_LESS] = RGB(0x4a80ff),        [TM_COLOR_MORE] = RGB(0xff4f58),
            [TM_COLOR_FREE_SLOTS] = RGB(0x1f5f52),  [TM_COLOR_MALLOC_USED] = RGB(0x569aff),
            [TM_COLOR_MALLOC_FREE] = RGB(0x253c77), [TM_COLOR_OTHER_MEMORY] = RGB(0xefa270),
            [TM_COLOR_SHARED] = RGB(0x6a4428),      [TM_COLOR_NEUTRAL] = RGB(0xbdb3a0),
        },
};

const TmTheme *tm_theme_get(gboolean dark, gboolean high_contrast)
{
  if (high_contrast)
    return dark ? &DARK_CONTRAST : &LIGHT_CONTRAST;
  return dark ? &DARK : &LIGHT;
}

TmColorRole tm_thread_state_role(TmThreadState state)
{
  static const TmColorRole ROLES[TM_N_THREAD_STATES] = {
      [TM_THREAD_UNKNOWN] = TM_COLOR_UNRECORDED,
      [TM_THREAD_RUNNING] = TM_COLOR_RUNNING,
      [TM_THREAD_GC] = TM_COLOR_GC_FRAME,
      [TM_THREAD_DESCHEDULED] = TM_COLOR_DESCHEDULED,
      [TM_THREAD_GVL] = TM_COLOR_GVL,
      [TM_THREAD_BLOCKED] = TM_COLOR_BLOCKED,
      [TM_THREAD_WAITING] = TM_COLOR_WAITING,
  };
  return ROLES[state];
}

TmColor tm_color_mix(TmColor from, TmColor to, double share)
{
  return (TmColor){from.red + (to.red - from.red) * share,
                   from.green + (to.green - from.green) * share,
                   from.blue + (to.blue - from.blue) * share, 1};
}

TmColor tm_theme_tint(const TmTheme *theme, TmColor color, double strength)
{
  return tm_color_mix(theme->background, color, strength);
}

TmColor tm_color_for_text_on(TmColor fill)
{
  double luminance =
      0.2126 * pow(fill.red, 2.2) + 0.7152 * pow(fill.green, 2.2) + 0.0722 * pow(fill.blue, 2.2);
  return luminance > 0.18 ? (TmColor){0, 0, 0, 1} : (TmColor){1, 1, 1, 1};
}
