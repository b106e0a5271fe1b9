/* The part of settings-merge.h that concerns the rows of one table. */
#pragma once

#include "settings/settings-edit.h"

#define TM_CARRY(target, from, to, field) \
  ((target).field = (from).field != (to).field ? (to).field : (target).field)

void tm_rows_apply_change(TmSettings *settings, TmSetupPages page, const TmSettings *from,
                          const TmSettings *to);
void tm_rows_recognise(TmSettings *read, TmSetupPages page, const TmSettings *earlier);
