#include "analysis/memory/survey.h"

TmSurvey *tm_survey_new(const TmSession *session, TmInterval range)
{
  TmSurvey *survey = g_new(TmSurvey, 1);
  *survey = (TmSurvey){tm_lives_new(session), g_array_new(FALSE, FALSE, sizeof(TmGrowth))};
  for (guint32 i = 0; i < survey->lives->len; i++) {
    TmGrowth growth = tm_growth_judge(session, tm_survey_life(survey, i), range);
    g_array_append_val(survey->growths, growth);
    survey->worst = MAX(survey->worst, growth.answer);
  }
  return survey;
}

void tm_survey_free(TmSurvey *survey)
{
  g_array_unref(survey->lives);
  g_array_unref(survey->growths);
  g_free(survey);
}
