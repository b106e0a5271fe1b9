/* A session's headline figures. */
#pragma once

#include "analysis/requests.h"
#include "analysis/sheet.h"
#include "core/json-writer.h"

#define TM_SUMMARY_N_TIMES 6

typedef struct {
  const TmSession *session; /* borrowed */
  guint count;
  double major_count; /* NAN unless the kind of every GC is known */
  guint left_out;     /* uncollected GCs in the range that the figures omit */
  TmDistribution times[TM_SUMMARY_N_TIMES];
  guint *process_counts; /* every stored GC, whatever the scope */
  double logged_count;   /* GCs between the readings of a log of GC.stat; else NAN */
  GArray *hosts;         /* TmHostFigures */
  GArray *requests;      /* TmRequests */
  GPtrArray *warnings;   /* the session's, and those about these figures */
} TmSummary;

TmSummary *tm_summary_new(const TmSession *session, const TmScope *scope);
void tm_summary_free(TmSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSummary, tm_summary_free)

void tm_summary_describe(const TmSummary *summary, TmSheet *sheet);
void tm_summary_write_json(const TmSummary *summary, TmJson *json);

/* How many GCs a process ran, whatever the scope; NAN where the data does not tell. */
double tm_summary_process_gcs(const TmSummary *summary, guint32 process);

/* The field behind TmSummary.times[index]. */
TmGcField tm_summary_time_field(guint index);
