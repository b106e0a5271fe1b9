#include "ui/widgets/matches.h"

guint tm_matches_step(TmMatches matches, int step)
{
  guint onward = step > 0 ? (guint)matches.is_on_one : matches.count - 1;
  return (matches.before + onward) % matches.count;
}
