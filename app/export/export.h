/* Writes a session as a report for people, a file for another tool, or a chart. Only charts follow
 * the locale. These block: the window calls them on a worker. */
#pragma once

#include "analysis/profile/stack-shape.h"
#include "analysis/profile/stack-view.h"
#include "chart/timeline/looks.h"
#include "core/scope.h"
#include "core/units.h"

#include <stdio.h>

typedef struct {
  TmSession *session;
  const char *source_path; /* never written over; may be NULL */
  TmScope scope;
  const TmSettings *filters; /* may be NULL */
  gboolean merge_threads;    /* reports: one body for all threads */
  gboolean details;          /* text reports: source and allocations after each name */
  gboolean lines;            /* reports: a row for each line, not each method */
  TmStackShape shape;        /* of the method data */
  TmReportOrder order;       /* reports: of the methods */
  guint limit;               /* reports: the most methods in one body; 0 for all */
  TmTimelineImage timeline;  /* its chart: layout, scale and series */
} TmExport;

typedef struct TmExportFormat TmExportFormat;

typedef struct {
  const TmExportFormat *format;
  const TmExport *request;
  FILE *stream;      /* failed writes are found when the file is committed */
  TmStackView *view; /* NULL if the format uses no method data, or the session has none */
  GPtrArray *notes;  /* translated sentences that whoever reads the output should know */
  TmProgress *progress;
} TmExportJob;

typedef gboolean TmWriter(const TmExportJob *job, GError **error);

typedef enum {
  TM_NEEDS_COLLECTIONS,
  TM_NEEDS_METHODS,
  TM_NEEDS_STACKS,
  TM_NEEDS_EVENTS, /* GCs, calls or samples, with times */
  TM_NEEDS_STACKS_OR_EVENTS,
  TM_NEEDS_MEMORY, /* readings of it over time */
} TmExportNeeds;

struct TmExportFormat {
  const char *id;
  const char *title, *description; /* untranslated: pass through _() */
  const char *suffix;              /* of a file's name */
  TmExportNeeds needs;
  TmWriter *write;
};

/* Each ends with an `id` of NULL. */
extern const TmExportFormat TM_REPORT_FORMATS[];
extern const TmExportFormat TM_EXPORT_FORMATS[];
extern const TmExportFormat TM_CHART_FORMATS[];

/* The format that is most like a view of the Methods page. */
const TmExportFormat *tm_export_format_like(TmMethodViewKind kind);

/* Fails with TM_ERROR_UNAVAILABLE, and the reason, if the session lacks what the format needs. */
gboolean tm_export_check(const TmExportFormat *format, const TmSession *session, GError **error);

/* Whether the output for this session holds method data, to which filters and a shape apply. */
gboolean tm_export_uses_methods(const TmExportFormat *format, const TmSession *session);

static inline gboolean tm_export_has_collections(const TmExportFormat *format)
{
  return format->needs != TM_NEEDS_METHODS && format->needs != TM_NEEDS_STACKS &&
         format->needs != TM_NEEDS_MEMORY;
}

/* Whether it holds method data for any session. */
static inline gboolean tm_export_can_have_methods(const TmExportFormat *format)
{
  return format->needs != TM_NEEDS_COLLECTIONS && format->needs != TM_NEEDS_MEMORY;
}

/* Replaces `path` only once the output is whole; NULL or "-" is standard output.
 * Returns the notes, or NULL on failure. */
GPtrArray *tm_export_write(const TmExportFormat *format, const TmExport *request, const char *path,
                           TmProgress *progress, GError **error);

/* A figure for a note: reports never follow the locale. */
char *tm_export_format_plainly(double value, TmUnit unit);

/* For writers: reports step `done` of `count`. Returns FALSE once cancelled. */
static inline gboolean tm_export_step(const TmExportJob *job, gsize done, gsize count,
                                      GError **error)
{
  return tm_progress_step(job->progress, done, count, 0.4, 1, error);
}

/* For work within a step: it can be cancelled, but does not move the job's progress. */
static inline TmProgress tm_export_substep(const TmExportJob *job)
{
  return (TmProgress){job->progress ? job->progress->cancellable : NULL};
}
