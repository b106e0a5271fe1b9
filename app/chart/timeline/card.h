/* The card of details that floats beside the pointer. */
#pragma once

#include "chart/timeline/series.h"

typedef struct {
  TmSeries series; /* for a swatch, or TM_N_SERIES */
  char *label;
  char *value; /* NULL for a line of text */
  gboolean wraps;
  gboolean is_colored; /* with a plain swatch of `role` */
  TmColorRole role;
} TmCardLine;

/* Of TmCardLines. The first is the heading. */
GArray *tm_card_new(void);

/* Takes `text` over. */
void tm_card_add_text(GArray *card, char *text);
/* A sentence that must be read whole. */
void tm_card_add_paragraph(GArray *card, const char *text);
void tm_card_add_figure(GArray *card, TmSeries series, const char *label, double value,
                        TmUnit unit);
void tm_card_add_colored(GArray *card, TmColorRole role, const char *label, double value,
                         TmUnit unit);

/* Beside a point and within `area`. An empty card paints nothing. */
void tm_paint_card(TmPainter *painter, const GArray *card, const TmSeriesMap *map, TmRect area,
                   double x, double y);

/* Adds a line only for a merged session. */
void tm_card_add_time_of_day(GArray *card, const TmSession *session, double time);
