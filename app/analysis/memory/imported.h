/* The answers for data that has no GCs: heap dumps, and logs of GC.stat. */
#pragma once

#include "analysis/memory/diagnosis.h"

TmDiagnosis tm_diagnose_dumps(const TmSession *session, TmInterval range);
TmDiagnosis tm_diagnose_log(const TmSession *session, const TmLife *life, TmInterval range);

/* Whether the lists can rest on it. A partial one mostly cannot: what it lacks looks like change.
 */
gboolean tm_dump_is_usable(const TmSession *session, guint32 row, TmInterval range);

/* One that is cut short or lacks older objects, if the range has several dumps; else NULL. */
const char *tm_name_partial_dump(const TmSession *session, TmInterval range);

/* One of a log's counters, within a range. */
typedef struct {
  const char *name; /* belongs to the session */
  TmUnit unit;
  guint readings;
  double first, last;
  gboolean is_total; /* such as the number of GCs, which can only rise */
  TmRiseShape shape;
} TmLoggedTrend;

TmLoggedTrend tm_logged_trend(const TmSession *session, const TmCounter *counter, TmInterval range);
