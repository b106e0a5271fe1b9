/* The steps of a merge, in their order. `inputs` holds TmMergeInput. */
#pragma once

#include "core/merge/merge.h"

static inline TmMergeInput *tm_merge_input(const GArray *inputs, guint index)
{
  return &g_array_index(inputs, TmMergeInput, index);
}

/* Drops those that another contains, joins those that overlap, and says so in `warnings`. */
gboolean tm_inputs_remove_repeats(GArray *inputs, GPtrArray *warnings, TmProgress *progress,
                                  GError **error);

/* Gives each a name of its own, and sorts them by it. */
void tm_inputs_name(GArray *inputs);

/* "web1, web2": the names of the `chosen` inputs, cut short where they are many. */
char *tm_inputs_list(const GArray *inputs, const bool *chosen);

/* Sets the new session's clock and settings, and which kinds of data it has. */
gboolean tm_merge_find_common_ground(TmSession *merged, const GArray *inputs, GError **error);

/* Adds an input's collectors to the session's. Returns the row that each of them has there. */
guint16 *tm_merge_collectors(TmSession *merged, const TmSession *input, double shift);

/* Appends all that an input recorded, `shift` seconds later, as the session's last host's. */
void tm_merge_tables(TmSession *merged, TmSession *input, double shift, const guint16 *collectors);
