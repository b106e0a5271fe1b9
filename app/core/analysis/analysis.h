/* Everything that Tidemark concludes about one scope of one session. */
#pragma once

#include "core/analysis/triggers.h"
#include "core/analysis/verdict.h"

/* The parts of an analysis that a finding can point to. */
typedef enum {
  TM_EVIDENCE_STATISTICS,
  TM_EVIDENCE_SLOW_CALLS,
  TM_EVIDENCE_TRIGGERS,
  TM_N_EVIDENCE
} TmEvidence;

extern const char *const TM_EVIDENCE_IDS[];

typedef struct {
  const char *id;
  const char *title;
  GString *text;       /* the evidence, then what to do */
  GPtrArray *settings; /* "NAME=value" lines to try */
  TmEvidence evidence;
  TmInterval range; /* on the timeline; NAN if it is about no time in particular */
  guint count;      /* of the collections that it is about */
  double cost;      /* their GC time */
  double rank;      /* larger is more important */
} TmFinding;

typedef struct {
  TmSession *session;
  TmStatistics *statistics;
  TmTriggers *triggers;
  GArray *requests;      /* TmRequests */
  GArray *call_verdicts; /* TmVerdict for each Collect collector, by the time in its calls */
  TmVerdict run_verdict;
  GArray *findings; /* TmFinding, most important first */
  GPtrArray *notes; /* what could not be checked */
} TmAnalysis;

/* `filters` may be NULL. Fails only when cancelled. */
TmAnalysis *tm_analysis_new(TmSession *session, const TmScope *scope, const TmSettings *filters,
                            TmProgress *progress, GError **error);
void tm_analysis_free(TmAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmAnalysis, tm_analysis_free)

/* That of the Collect method with most time, or else that of the run. */
const TmVerdict *tm_analysis_verdict(const TmAnalysis *analysis);

/* Whether the checks had enough to look at, and found nothing. */
gboolean tm_analysis_is_healthy(const TmAnalysis *analysis);

/* What stands in place of the findings when there are none. */
void tm_analysis_explain_no_findings(const TmAnalysis *analysis, const char **title,
                                     const char **text);

void tm_analysis_describe_findings(const TmAnalysis *analysis, TmSheet *sheet);
void tm_analysis_describe_evidence(const TmAnalysis *analysis, TmEvidence evidence, TmSheet *sheet);

/* Each writes members of the open object. */
void tm_analysis_write_findings(const TmAnalysis *analysis, TmJson *json);
void tm_analysis_write_evidence(const TmAnalysis *analysis, TmJson *json);
