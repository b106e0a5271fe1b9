/* What the two kinds of verdict are built from. */
#pragma once

#include "analysis/verdict.h"

/* Takes over `title`. */
TmVerdict tm_verdict_make(TmBlame blame, char *title, const char *format, ...) G_GNUC_PRINTF(3, 4);
TmVerdict tm_verdict_unknown(const char *reason);
void tm_verdict_append(TmVerdict *verdict, const char *sentence);
void tm_verdict_doubt_acquittal(TmVerdict *verdict, const TmSession *session);

/* For GC's share of the time of a run, or of all requests. */
TmBlame tm_blame_for_share(double share);
/* For GC's part in the slowest requests' delay. */
TmBlame tm_blame_for_delay(double part);
const char *tm_title_for_run(TmBlame blame);

/* For a session with TmSession.n_samples in place of GC data. */
TmVerdict tm_judge_samples(const TmSession *session, const TmScope *scope);
