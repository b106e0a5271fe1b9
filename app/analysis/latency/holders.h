/* What other threads ran while a group's requests waited. */
#pragma once

#include "analysis/latency/contrast.h"

/* For the waits for the GVL of some of a group's rows. Where waiting does not split, for all their
 * waiting. Fails only when cancelled. */
TmGvlHolders *tm_group_find_holders(const TmRequestGroups *groups, const TmRequestGroup *group,
                                    const GArray *rows, TmProgress *progress, GError **error);

/* Sets `holders` and `fibers` in those of the TmContrast that need them, as far as the session's
 * size allows. */
gboolean tm_contrasts_find_holders(GPtrArray *contrasts, TmProgress *progress, GError **error);

/* The part of the wait in which another thread was seen to run; NAN for NULL or without a wait. */
double tm_holders_seen_share(const TmGvlHolders *holders);

/* Whether the cause is a wait, for most of which the requests' own thread ran other fibers. */
gboolean tm_contrast_blames_fibers(const TmContrast *contrast);

/* By method where one stands out. In a large application none does, and labels say more. */
TmHolderList tm_holders_telling_list(const TmGvlHolders *holders);

/* The first of that list. Some holder must have been seen. */
const TmGvlHolder *tm_holders_chief(const TmGvlHolders *holders);

/* Without the thread where there is a label: which of a pool served a request is chance. */
char *tm_name_holder(const TmSession *session, const TmGvlHolder *holder);
