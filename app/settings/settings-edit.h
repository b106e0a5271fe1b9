/* The edits that the set-up pages and the command line share. */
#pragma once

#include "core/settings.h"

typedef enum {
  TM_SETUP_RECORD = 1 << 0,
  TM_SETUP_COLLECTORS = 1 << 1,
  TM_SETUP_FILTERS = 1 << 2,
  TM_SETUP_ALL = TM_SETUP_RECORD | TM_SETUP_COLLECTORS | TM_SETUP_FILTERS,
} TmSetupPages;

/* The pages on which `a` and `b` differ. */
TmSetupPages tm_settings_difference(const TmSettings *a, const TmSettings *b);
void tm_settings_copy_pages(TmSettings *settings, const TmSettings *source, TmSetupPages pages);
/* Of the sets of collectors, it empties the one in use, and keeps the others. */
void tm_settings_reset(TmSettings *settings, TmSetupPages pages);
void tm_settings_remove_blank_rows(TmSettings *settings, TmSetupPages page);
TmSettings *tm_settings_without_blank_rows(const TmSettings *settings);

/* Whether the rows and the initial state are the same, whatever the names. */
gboolean tm_set_contents_equal(TmCollectorSet a, TmCollectorSet b);

/* Whether two names mean the same, as "A#m" and " A#m() " do. */
gboolean tm_collector_names_equal(const char *a, const char *b);

/* Makes the last row an enabled one of this name, in place of any that had it. */
void tm_settings_put_collector(TmSettings *settings, const char *name, TmStatus status);
void tm_settings_put_filter(TmSettings *settings, const char *pattern, TmFilterKind kind);
