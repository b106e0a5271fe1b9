/* Why GCs ran. */
#pragma once

#include "core/session.h"

/* One of Ruby's causes, such as "newobj", in plain words; unknown ones stay as they are. */
const char *tm_explain_cause(const char *cause);

/* Each GC has exactly one reason, from its two causes together. */
typedef enum {
  TM_REASON_OTHER,
  TM_REASON_EXPLICIT,
  TM_REASON_MALLOC,
  TM_REASON_OLD_GROWTH,
  TM_REASON_FULL_HEAP,
} TmReason;

/* The rows (guint32) among `rows` that ran for `reason`. */
GArray *tm_select_by_reason(const TmSession *session, const GArray *rows, TmReason reason);

/* Those of TM_REASON_OLD_GROWTH, and the majors that ran for want of free slots after old objects
 * had taken them, which Ruby does not tell apart from other such majors. */
GArray *tm_select_old_growth(const TmSession *session, const GArray *rows);

/* Whether it ran because objects without write barriers had passed their limit. */
gboolean tm_is_major_by_unprotected(const TmSession *session, guint32 row);
