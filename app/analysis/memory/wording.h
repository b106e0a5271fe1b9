/* Sentences on one process's memory, which the verdict and the findings share. */
#pragma once

#include "analysis/memory/diagnosis.h"

/* That something rose, from and to what, and when. `basis` is one that has a rise. */
void tm_say_rise(GString *text, const TmSession *session, const TmDiagnosis *diagnosis,
                 TmBasis basis);

/* The evidence for its answer. */
void tm_say_evidence(GString *text, const TmSession *session, const TmDiagnosis *diagnosis);
