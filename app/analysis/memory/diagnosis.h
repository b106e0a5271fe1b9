/* Gives one process's answer, from all that is known of its memory. */
#pragma once

#include "analysis/memory/answer.h"
#include "analysis/memory/gains.h"
#include "analysis/memory/growth.h"
#include "analysis/memory/kept.h"

/* What an answer rests on. */
typedef enum {
  TM_BASIS_NONE,     /* nothing rose */
  TM_BASIS_RESIDENT, /* this and the next are the rises of `growth` */
  TM_BASIS_SURVIVORS,
  TM_BASIS_KEPT,
  TM_BASIS_IDLE,
} TmBasis;

typedef struct {
  TmMemoryAnswer answer;
  TmBasis basis;    /* with TM_MEMORY_UNKNOWN or TM_MEMORY_STEADY: what rose, and may be no leak */
  TmInterval times; /* of that rise; else the life after warming up. NAN where there is none */
  double booted;    /* as in TmLife */
  TmGrowth growth;
  TmKept kept;
  TmGains gains;         /* of the rise in resident memory, if there is one */
  double kept_gain;      /* bytes, during that rise; NAN where unknown */
  gboolean awaits_major; /* that rise is in Ruby's objects, which may be old garbage */
  gboolean is_glimpse;   /* it would be steady, but for tm_course_is_glimpse() */
  TmIdle idle;           /* for TM_BASIS_IDLE */
} TmDiagnosis;

/* `range` is as for tm_growth_judge(). */
TmDiagnosis tm_diagnose(const TmCourse *course, const TmKeptJudge *judge, TmInterval range);
void tm_diagnosis_clear(TmDiagnosis *diagnosis);

/* The rise of its basis; NULL for TM_BASIS_NONE and TM_BASIS_IDLE. */
const TmRise *tm_diagnosis_rise(const TmDiagnosis *diagnosis);

/* The bytes at stake, by which processes are ranked. */
double tm_diagnosis_weight(const TmDiagnosis *diagnosis);

/* Whether the new survivors are enough to account for the rise in resident memory. */
gboolean tm_survivors_may_explain(const TmGrowth *growth);

/* The most of the rise in resident memory that Ruby's heap and its objects' buffers can hold. */
double tm_diagnosis_in_ruby(const TmDiagnosis *diagnosis);
