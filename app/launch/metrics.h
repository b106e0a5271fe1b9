/* Keeps a Prometheus text file current, over all the sessions of one program. Any thread may call
 * these, but only one at a time. */
#pragma once

#include "launch/launch.h"
#include "launch/live/events.h"

typedef struct TmMetrics TmMetrics;

/* Passes a translated sentence to the user. */
typedef void TmMetricsWarn(gpointer data, const char *text);

/* Writes `launch->metrics` for the first time. Fails if it cannot for more than a lack of room,
 * or if that would replace a session or a file that the command names. */
TmMetrics *tm_metrics_new(const TmLaunch *launch, TmMetricsWarn *warn, gpointer data,
                          GError **error);
void tm_metrics_free(TmMetrics *metrics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmMetrics, tm_metrics_free)

/* Before a session's first drain. `events` must last until its last. */
void tm_metrics_begin_session(TmMetrics *metrics, TmEvents *events, const TmSettings *settings);

/* After each drain. Writes about once a second. */
void tm_metrics_update(TmMetrics *metrics);

/* After the session's finish. Writes at once. */
void tm_metrics_end_session(TmMetrics *metrics);
