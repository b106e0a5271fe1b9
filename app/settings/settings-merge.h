/* Carries a change from one copy of the settings to another, for undo and for edits made in two
 * places at once. Rows and sets are told apart by their ids. */
#pragma once

#include "core/settings.h"

/* Makes the change that turned `from` into `to`, and leaves everything else as it is. Rows and sets
 * may have been added, removed or edited, and rows moved. A set that one side deleted and the other
 * edited is kept. */
void tm_settings_apply_change(TmSettings *settings, const TmSettings *from, const TmSettings *to);

/* Files hold no ids. Gives each row of `read` the id of the row of `earlier` that it continues:
 * one of the same name, or else one in the same place. Sets are recognised by name, or else by
 * their contents. */
void tm_settings_recognise_rows(TmSettings *read, const TmSettings *earlier);
