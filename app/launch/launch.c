#include "launch/launch.h"

TmLaunch *tm_launch_copy(const TmLaunch *launch)
{
  TmLaunch *copy = g_memdup2(launch, sizeof *launch);
  copy->command = (const char *const *)g_strdupv((char **)launch->command);
  copy->working_folder = g_strdup(launch->working_folder);
  copy->environment = (const char *const *)g_strdupv((char **)launch->environment);
  copy->settings = tm_settings_copy(launch->settings);
  copy->output = g_strdup(launch->output);
  copy->metrics = g_strdup(launch->metrics);
  return copy;
}

void tm_launch_free(TmLaunch *copy)
{
  g_strfreev((char **)copy->command);
  g_free((char *)copy->working_folder);
  g_strfreev((char **)copy->environment);
  tm_settings_free((TmSettings *)copy->settings);
  g_free((char *)copy->output);
  g_free((char *)copy->metrics);
  g_free(copy);
}
