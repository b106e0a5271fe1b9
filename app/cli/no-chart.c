/* Stands for chart.c in a build for servers. */
#include "cli/commands.h"
#include "export/charts.h"

int tm_command_chart(char ***arguments, GError **error)
{
  tm_charts_check(error);
  return TM_EXIT_UNUSABLE;
}
