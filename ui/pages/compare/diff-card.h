/* The differential flame graph, with its summary and the choice of whose widths it has. */
#pragma once

#include "analysis/comparison/stack-diff.h"

#include <gtk/gtk.h>

#define TM_TYPE_DIFF_CARD (tm_diff_card_get_type())
G_DECLARE_FINAL_TYPE(TmDiffCard, tm_diff_card, TM, DIFF_CARD, GtkBox)

/* Borrows `diff` until the next call. NULL hides the card. */
void tm_diff_card_show(TmDiffCard *self, const TmStackDiff *diff);
