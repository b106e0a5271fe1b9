#include "analysis/memory/survey.h"

TmSurvey *tm_survey_new(const TmSession *session, TmInterval range)
{
  TmSurvey *survey = g_new(TmSurvey, 1);
  *survey = (TmSurvey){tm_lives_new(session), g_array_new(FALSE, FALSE, sizeof(TmDiagnosis))};
  g_array_set_clear_func(survey->diagnoses, (GDestroyNotify)tm_diagnosis_clear);
  g_autoptr(TmKeptJudge) judge = tm_kept_judge_new(session);
  for (guint32 i = 0; i < survey->lives->len; i++) {
    g_auto(TmCourse) course = tm_course_gather(session, tm_survey_life(survey, i));
    TmDiagnosis diagnosis = tm_diagnose(&course, judge, range);
    g_array_append_val(survey->diagnoses, diagnosis);
    survey->is_rising |= tm_diagnosis_rise(&diagnosis) != NULL;
  }
  return survey;
}

void tm_survey_free(TmSurvey *survey)
{
  g_array_unref(survey->lives);
  g_array_unref(survey->diagnoses);
  g_free(survey);
}
