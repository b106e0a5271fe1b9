/* Something that went past a limit of --save-when. */
#pragma once

#include "format/frame.h"

#include <glib.h>

typedef struct {
  TmSaveMetric metric;
  gint64 pid;
  double start;         /* seconds on the session's clock */
  double figure, limit; /* seconds or bytes */
  char *label;          /* a request's; may be NULL */
  double end;           /* of what a file has to cover */
} TmSaveEvent;

/* What a SAVED frame multiplies the metric's figures by. */
static inline double tm_save_metric_scale(TmSaveMetric metric)
{
  return metric == TM_SAVE_ON_RSS ? 1 : 1e9;
}

/* One sentence, on one line. */
char *tm_save_event_describe(const TmSaveEvent *event);
