/* What an open session can tell someone who is editing collectors and filters. */
#pragma once

#include "core/session.h"

/* Up to `limit` names of that kind which contain `typed`, in any case; those where it begins a word
 * come first. Collectors are named as TM_FILTER_METHOD is. */
GStrv tm_complete_name(const TmSession *session, TmFilterKind kind, const char *typed, guint limit);

/* How a collector of this name fared in the session; NULL if it took no part. */
const TmCollectorResult *tm_find_collector_result(const TmSession *session, const char *name);

/* Whether a later enabled row has the same name, and so always wins over this one. */
gboolean tm_collector_is_overridden(const TmSettings *settings, guint index);
