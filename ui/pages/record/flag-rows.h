/* What to record, in step with the settings. */
#pragma once

#include "settings/settings-store.h"

#include <adwaita.h>

#define TM_TYPE_FLAG_ROWS (tm_flag_rows_get_type())
G_DECLARE_FINAL_TYPE(TmFlagRows, tm_flag_rows, TM, FLAG_ROWS, AdwBin)

/* `store` must outlive the rows. */
void tm_flag_rows_follow(TmFlagRows *self, TmSettingsStore *store);
