/* Named sets of collectors. An index is as for tm_settings_get_set(), and holds until the next
 * switch or removal. */
#pragma once

#include "core/settings.h"

/* The indexes (guint) in the order for showing: the default set, and then the others by name. */
GArray *tm_sets_in_order(const TmSettings *settings);

/* These give -1 if there is none. The error lists the sets that there are. */
int tm_sets_find_id(const TmSettings *settings, guint id);
int tm_sets_find(const TmSettings *settings, const char *name, GError **error);

/* `wanted`, shortened if need be, with a number after it if a set has that name. */
char *tm_sets_unused_name(const TmSettings *settings, const char *wanted);

void tm_sets_switch(TmSettings *settings, guint index);
gboolean tm_sets_use(TmSettings *settings, const char *name, GError **error);

/* Adds a copy of `model`, or an empty set for NULL, and switches to it. */
gboolean tm_sets_create(TmSettings *settings, const char *name, const TmCollectorSet *model,
                        GError **error);
gboolean tm_sets_rename(TmSettings *settings, guint index, const char *name, GError **error);
/* If the set was in use, the first in order takes its place. The only set cannot be deleted. */
gboolean tm_sets_delete(TmSettings *settings, guint index, GError **error);

/* The last two without their checks. */
void tm_sets_set_name(TmSettings *settings, guint index, const char *name);
void tm_sets_remove(TmSettings *settings, guint index);
