/* Collectors and filters are edited alike, so editors see either as a rule. `page` is
 * TM_SETUP_COLLECTORS or TM_SETUP_FILTERS. */
#pragma once

#include "settings/settings-edit.h"

typedef struct {
  const char *text; /* borrowed from the settings */
  guint choice;     /* a TmStatus or a TmFilterKind */
  gboolean enabled;
  guint id;
} TmRule;

/* Stands in for the settings, to reach the rows of any TmCollectorSet as TM_SETUP_COLLECTORS. */
#define TM_ROWS_OF_SET(set) (&(TmSettings){.collectors = (set).collectors})

guint tm_rule_count(const TmSettings *settings, TmSetupPages page);
TmRule tm_rule_get(const TmSettings *settings, TmSetupPages page, guint index);

/* The row keeps its id. */
void tm_rule_set(TmSettings *settings, TmSetupPages page, guint index, TmRule rule);
void tm_rule_set_id(TmSettings *settings, TmSetupPages page, guint index, guint id);

/* A rule whose id is 0 gets a new one. */
void tm_rule_append(TmSettings *settings, TmSetupPages page, TmRule rule);

/* Appends it in place of any row that means the same. */
void tm_rule_put(TmSettings *settings, TmSetupPages page, TmRule rule);

/* The position of the row that has no name yet, which is added if there is none. */
guint tm_rule_ensure_blank(TmSettings *settings, TmSetupPages page);

/* Gathers the rows at `indexes` (guint, ascending) in front of the row that is now at `before`, or
 * at the end if that is the count. Returns where the first of them is then. */
guint tm_rule_move(TmSettings *settings, TmSetupPages page, const GArray *indexes, guint before);

/* Whether its text contains `prepared`, which is from tm_search_prepare(). NULL finds every row. */
gboolean tm_rule_is_found(TmRule rule, const char *prepared);

void tm_rule_remove(TmSettings *settings, TmSetupPages page, guint index);
void tm_rule_remove_all(TmSettings *settings, TmSetupPages page);
void tm_rule_enable_all(TmSettings *settings, TmSetupPages page, gboolean enabled);

/* Why the rule is invalid, or NULL. */
const char *tm_rule_fault(TmSetupPages page, TmRule rule);

/* Translated; NULL past the last choice. */
const char *tm_rule_choice_label(TmSetupPages page, guint choice);

/* The TmFilterKind that a pattern's spelling shows; -1 if it could be several, as "json" could. */
int tm_filter_kind_of(const char *pattern);
