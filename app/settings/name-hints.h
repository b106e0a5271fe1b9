/* What an open session and the program's source can tell someone who is editing collectors and
 * filters. */
#pragma once

#include "core/session.h"
#include "settings/source/source-names.h"

/* Up to `limit` names of that kind which contain `typed`, in any case; those where it begins a word
 * come first, and the session's before the source's. Either may be NULL. Collectors are named as
 * TM_FILTER_METHOD is. */
GStrv tm_complete_name(const TmSession *session, const TmSourceNames *source, TmFilterKind kind,
                       const char *typed, guint limit);

/* Those `names`, then the collectors among `labels` that contain `typed`; up to `limit` in all, of
 * which labels get at least half if they need it. `labels` may be NULL. */
GStrv tm_complete_label(GStrv names, GStrv labels, const char *typed, guint limit);

/* For the two functions below. `settings` may be NULL. */
GHashTable *tm_index_collectors(const TmSettings *settings);

/* The position of the last enabled row of this name, which wins over the others; or -1. */
int tm_find_last_enabled(GHashTable *index, const char *name);

/* How a collector of this name fared in the session, whose settings `index` is of; NULL if it took
 * no part. */
const TmCollectorResult *tm_find_collector_result(const TmSession *session, GHashTable *index,
                                                  const char *name);
