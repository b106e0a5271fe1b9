#include "analysis/comparison/change-cells.h"

#include <glib/gi18n.h>

/* A few objects among millions are a true change, but not one to catch the eye. */
#define MIN_MARKED_CHANGE 0.01

const char *tm_comparison_word_outcome(const TmComparison *comparison, const TmChange *change)
{
  if (change->outcome >= TM_OUTCOME_BETTER && !comparison->is_fair)
    return change->outcome == TM_OUTCOME_BETTER ? _("lower") : _("higher");
  return tm_outcome_label(change->outcome);
}

void tm_comparison_mark_cell(const TmComparison *comparison, TmBlock *table, const TmChange *change)
{
  if (change->outcome >= TM_OUTCOME_BETTER && comparison->is_fair &&
      fabs(change->relative) >= MIN_MARKED_CHANGE)
    tm_table_mark_cell(table,
                       change->outcome == TM_OUTCOME_BETTER ? TM_TONE_BETTER : TM_TONE_WORSE);
}

void tm_comparison_add_change(const TmComparison *comparison, TmBlock *table,
                              const TmChange *change, TmUnit unit)
{
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    tm_table_take_text(table, (comparison->label ? tm_spread_format_mean : tm_spread_format)(
                                  tm_change_side(change, side), unit));
  tm_table_take_text(table, tm_change_format(change->relative));
  tm_table_add_text(table, tm_comparison_word_outcome(comparison, change));
  tm_comparison_mark_cell(comparison, table, change);
}
