/* Every process of a session, with how its memory went. Settings reach them all. */
#pragma once

#include "analysis/memory/diagnosis.h"

typedef struct {
  GArray *lives;      /* TmLife */
  GArray *diagnoses;  /* TmDiagnosis, likewise by process */
  gboolean is_rising; /* some process's memory is, even if only to settle */
} TmSurvey;

/* `range` is as for tm_growth_judge(). */
TmSurvey *tm_survey_new(const TmSession *session, TmInterval range);
void tm_survey_free(TmSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSurvey, tm_survey_free)

static inline const TmLife *tm_survey_life(const TmSurvey *survey, guint32 process)
{
  return &g_array_index(survey->lives, TmLife, process);
}

static inline const TmDiagnosis *tm_survey_diagnosis(const TmSurvey *survey, guint32 process)
{
  return &g_array_index(survey->diagnoses, TmDiagnosis, process);
}

static inline gboolean tm_is_after_boot(const TmSession *session, const TmSurvey *survey,
                                        guint32 row)
{
  return tm_gc_table_get(&session->gcs, row, TM_GC_START) >=
         tm_survey_life(survey, session->gcs.rows[row].process)->booted;
}
