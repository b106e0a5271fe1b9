/* The lists that narrow a comparison to one label, and its methods to one state. */
#pragma once

#include "analysis/comparison/choices.h"

#include <gtk/gtk.h>

/* Signal: "changed" (), when the user has chosen. */
#define TM_TYPE_NARROWING (tm_narrowing_get_type())
G_DECLARE_FINAL_TYPE(TmNarrowing, tm_narrowing, TM, NARROWING, GtkBox)

/* Hides a list that leaves nothing to choose. */
void tm_narrowing_show(TmNarrowing *self, const TmComparisonChoices *choices);

/* What the user last chose, which other runs may lack. The label may be NULL. */
const char *tm_narrowing_get_label(TmNarrowing *self);
TmStateChoice tm_narrowing_get_state(TmNarrowing *self);
