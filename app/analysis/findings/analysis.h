/* Everything that Tidemark concludes about one scope of one session. */
#pragma once

#include "analysis/latency/contrast.h"
#include "analysis/latency/thread-time.h"
#include "analysis/triggers.h"
#include "analysis/verdict.h"

/* The parts of an analysis that a finding can point to. */
typedef enum {
  TM_EVIDENCE_STATISTICS,
  TM_EVIDENCE_SLOW_CALLS,
  TM_EVIDENCE_TRIGGERS,
  TM_N_EVIDENCE
} TmEvidence;

extern const char *const TM_EVIDENCE_IDS[];

/* Some of the scope's GCs, and how much they matter. */
typedef struct {
  guint count;
  double cost;
  double avoidable;      /* the part of `cost` that goes with their number, not with the garbage */
  double share;          /* of the run time or of the time in requests, whichever is larger */
  gboolean delays_calls; /* they make much of the delay of slow requests */
  gboolean spiky;        /* they do that, or make one long stall */
  TmInterval range;      /* on the timeline; NAN if it is about no time in particular */
} TmWeight;

/* The kind of setting that would make a finding's GCs rarer. */
typedef enum {
  TM_REMEDY_NONE,
  TM_REMEDY_STARTING_HEAP,
  TM_REMEDY_LARGER_HEAP,
  TM_REMEDY_MALLOC_LIMITS,
} TmRemedy;

typedef struct {
  const char *id;
  const char *title;
  GString *text; /* the evidence, then what to do */
  TmEvidence evidence;
  gboolean is_about_memory; /* so the memory report has its evidence too */
  const char *label;        /* of the requests that it is mainly about, or NULL; borrowed */
  TmWeight weight;
  int precedence; /* 1 goes before the findings on GC and memory, and -1 after; 0 goes by `rank` */
  double rank;    /* larger is more important */
  TmRemedy remedy;
  GPtrArray *settings; /* "NAME=value" lines to try */
  double memory_cost;  /* bytes that they should add to peak RSS; NAN without any */
} TmFinding;

/* All the findings' settings, each once. */
typedef struct {
  GPtrArray *settings;
  double peak_rss, predicted_peak_rss; /* of the busiest process; NAN without settings */
} TmAdvice;

typedef struct {
  TmSession *session;
  TmStatistics *statistics;
  TmTriggers *triggers;
  TmRequestGroups *groups;
  GPtrArray *contrasts; /* TmContrast for each of those */
  TmThreadTime thread_time;
  GArray *requests;      /* TmRequests: the collectors', and then the leading labels' */
  GArray *call_verdicts; /* TmVerdict for each Collect collector by its time, then those labels */
  TmVerdict run_verdict;
  GArray *findings; /* TmFinding, most important first */
  TmAdvice advice;
  GPtrArray *unchecked; /* the ids of findings that could not be looked for */
  GPtrArray *notes;     /* why not, and what was passed over on purpose */
} TmAnalysis;

/* `filters` may be NULL. Fails only when cancelled. */
TmAnalysis *tm_analysis_new(TmSession *session, const TmScope *scope, const TmSettings *filters,
                            TmProgress *progress, GError **error);
void tm_analysis_free(TmAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmAnalysis, tm_analysis_free)

/* That of the Collect method with most time, or the leading label's, or else the run's. */
const TmVerdict *tm_analysis_verdict(const TmAnalysis *analysis);

/* Whether every check was possible, and none found anything. */
gboolean tm_analysis_is_healthy(const TmAnalysis *analysis);

/* What stands in place of the findings when there are none. */
void tm_analysis_explain_no_findings(const TmAnalysis *analysis, const char **title,
                                     const char **text);

/* Sums up the settings where the findings have different ones; otherwise NULL. */
char *tm_analysis_explain_advice(const TmAnalysis *analysis);

void tm_analysis_describe_findings(const TmAnalysis *analysis, TmSheet *sheet);
void tm_analysis_describe_evidence(const TmAnalysis *analysis, TmEvidence evidence, TmSheet *sheet);

/* Each writes members of the open object. */
void tm_analysis_write_findings(const TmAnalysis *analysis, TmJson *json);
void tm_analysis_write_evidence(const TmAnalysis *analysis, TmJson *json);
