/* Memory over time, as stacked parts. Making a chart suits a worker; painting and pointing cost the
 * same however long the recording is. A chart keeps no reference to its session. */
#pragma once

#include "analysis/memory/parts.h"
#include "chart/axis.h"

typedef enum {
  TM_MEMORY_VIEW_PARTS,   /* bytes, by TmMemoryPart */
  TM_MEMORY_VIEW_SHARING, /* bytes, private and shared */
  TM_MEMORY_VIEW_SLOTS,   /* a log's counts of live and free slots */
  TM_N_MEMORY_VIEWS
} TmMemoryView;

const char *tm_memory_view_title(TmMemoryView view);

typedef struct {
  double time;
  guint32 row; /* in TmSession.heap_snapshots */
  double objects, bytes;
} TmMemoryMark;

typedef struct {
  GArray *points; /* TmMemoryParts, by time. If it is empty, a sentence is painted instead */
  GArray *marks;  /* TmMemoryMark, by time */
  TmInterval times;
  TmClock clock;
  gboolean is_sum;                      /* of several processes */
  gboolean has_view[TM_N_MEMORY_VIEWS]; /* offer only these */
} TmMemoryChart;

/* Of one process, or with TM_NONE of all. `times` may be TM_ALL_TIME. A chart never changes, so any
 * thread may hold a reference. */
TmMemoryChart *tm_memory_chart_new(const TmSession *session, guint32 process, TmInterval times);
TmMemoryChart *tm_memory_chart_ref(TmMemoryChart *chart);
void tm_memory_chart_unref(TmMemoryChart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmMemoryChart, tm_memory_chart_unref)

/* What a widget adds to a chart. */
typedef struct {
  TmMemoryView view;    /* one that the chart lacks gives the first that it has */
  TmInterval selection; /* TM_ALL_TIME for none */
  double cursor;        /* the time that gets a rule and a card; NAN for none */
  guint32 hovered;      /* the heap snapshot that gets the card instead; or TM_NONE */
  guint32 chosen[2];    /* heap snapshots whose marks stand out; or TM_NONE */
} TmMemoryChartState;

#define TM_MEMORY_CHART_PLAIN \
  ((TmMemoryChartState){TM_MEMORY_VIEW_PARTS, TM_ALL_TIME, NAN, TM_NONE, {TM_NONE, TM_NONE}})

/* With its legend and axes; it needs about 130 pixels of height. Returns the area within the axes,
 * which the next two take as `inner`. */
TmRect tm_memory_chart_paint(const TmMemoryChart *chart, TmPainter *painter, TmRect area,
                             const TmMemoryChartState *state);

/* The time at a pixel, kept within the chart's. */
double tm_memory_chart_time_at(const TmMemoryChart *chart, TmRect inner, double x);

/* The row of the heap snapshot whose mark is at a pixel, or TM_NONE. */
guint32 tm_memory_chart_find_mark(const TmMemoryChart *chart, TmRect inner, double x, double y);

/* For the keyboard: the time `steps` fiftieths of the chart later, and at least one point away.
 * From NAN, a step forwards gives the start and one backwards the end. */
double tm_memory_chart_step(const TmMemoryChart *chart, double time, int steps);

/* For a screen reader: the card, if there is one, and otherwise the whole chart. */
char *tm_memory_chart_describe(const TmMemoryChart *chart, const TmMemoryChartState *state);
