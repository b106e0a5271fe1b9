/* Progress through one of several passes over a heap. */
#pragma once

#include "core/progress.h"

typedef struct {
  TmProgress *progress;
  double from, to; /* the part of the whole work that this is */
  GError **error;
} TmPace;

static inline TmPace tm_pace_part(TmPace pace, double from, double to)
{
  double length = pace.to - pace.from;
  return (TmPace){pace.progress, pace.from + from * length, pace.from + to * length, pace.error};
}

/* FALSE once cancelled. It looks only now and then, so it can be called for each object. */
static inline gboolean tm_pace_keep(const TmPace *pace, guint32 done, guint32 total)
{
  return done % 16384 != 0 ||
         tm_progress_update(pace->progress,
                            pace->from + (pace->to - pace->from) * done / MAX(total, 1),
                            pace->error);
}
