/* Narrows the next session to one endpoint, job or method. */
#pragma once

#include "core/session.h"

/* For each label of the session that a collector can name, that name; the label whose requests took
 * most time first. Takes linear time. */
GStrv tm_list_label_collectors(const TmSession *session);

/* Such a name, without its "request:". */
const char *tm_label_of_collector(const char *name);

/* Makes it the one enabled Collect, and collection normally OFF. Returns sentences that say what
 * that changed. */
char *tm_settings_collect_only(TmSettings *settings, const char *name);

/* Whether there are Collect rows, and collection would be ON everywhere without them too. */
gboolean tm_collects_narrow_nothing(const TmSettings *settings);
