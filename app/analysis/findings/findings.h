/* The checks behind TmAnalysis.findings. */
#pragma once

#include "analysis/causes.h"
#include "analysis/findings/analysis.h"
#include "analysis/memory/survey.h"

/* Sets `findings`, `advice` and `unchecked` and adds to `notes`, from the rest of the analysis.
 * Fails only when cancelled. */
gboolean tm_find_all(TmAnalysis *analysis, TmProgress *progress, GError **error);
void tm_clear_findings(TmAnalysis *analysis);

/* For the checks. */

TmWeight tm_weigh(const TmAnalysis *analysis, const GArray *rows);

/* Whether GCs with a cheap remedy cost enough to name. */
gboolean tm_is_worth_naming(const TmWeight *weight, double min_share);

/* For a finding that is about no GCs in particular. */
#define TM_WEIGHTLESS(start, end) (&(TmWeight){.cost = NAN, .range = {start, end}})

/* Valid until the next is added. */
TmFinding *tm_finding_add(TmAnalysis *analysis, const char *id, const char *title,
                          const TmWeight *weight);

static inline TmFinding *tm_finding_at(const TmAnalysis *analysis, guint index)
{
  return &g_array_index(analysis->findings, TmFinding, index);
}

/* For a finding that is not about GC, so that what explains the verdict comes first. `explained`
 * is a group whose slowness it accounts for, or NULL. */
void tm_finding_place(const TmAnalysis *analysis, TmFinding *finding,
                      const TmRequestGroup *explained);

gboolean tm_has_finding(const TmAnalysis *analysis, const char *id);

/* Says which process a finding is about, if there are several. */
void tm_finding_name_process(const TmAnalysis *analysis, TmFinding *finding, guint32 process);

/* Says so if the GCs of the latest finding ran mostly during boot. */
void tm_finding_mention_boot(const TmAnalysis *analysis, const TmSurvey *survey,
                             const GArray *rows);

/* `ids` are those of the findings that could not be looked for, with spaces between. */
void tm_note_unchecked(TmAnalysis *analysis, const char *ids, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Both are in rising order. */
void tm_remove_rows(GArray *rows, const GArray *unwanted);

/* Those with `open` take from it the rows (guint32) that they account for, so that no later check
 * blames them again. */
void tm_excuse_deliberate_gcs(TmAnalysis *analysis, const TmSurvey *survey, GArray *open);
void tm_find_warm_up(TmAnalysis *analysis, const TmSurvey *survey, GArray *open);
void tm_find_unprotected(TmAnalysis *analysis, const TmSurvey *survey, GArray *open);
void tm_find_by_cause(TmAnalysis *analysis, const TmSurvey *survey, const GArray *open);
void tm_find_finalizers(TmAnalysis *analysis);
void tm_find_ignored_settings(TmAnalysis *analysis);

/* These fail only when cancelled. */
gboolean tm_find_growth(TmAnalysis *analysis, const TmSurvey *survey, TmProgress *progress,
                        GError **error);
gboolean tm_find_gvl_contention(TmAnalysis *analysis, TmProgress *progress, GError **error);
gboolean tm_find_repeated_queries(TmAnalysis *analysis, TmProgress *progress, GError **error);

/* Once all findings are in. */
void tm_choose_settings(TmAnalysis *analysis, const TmSurvey *survey);
