#include "launch/proc/kin.h"

#include <stdio.h>

enum {
  MOST_GENERATIONS = 256 /* ids that are reused meanwhile could make a circle */
};

int tm_process_depth_below(GPid pid, GPid ancestor)
{
  TmLiveProcess process = {.parent = pid};
  for (int depth = 0; depth < MOST_GENERATIONS; depth++) {
    if (process.parent == ancestor)
      return depth;
    if (!tm_process_find(process.parent, &process))
      break;
  }
  return -1;
}

gboolean tm_process_is_under_cli(GPid pid)
{
  TmLiveProcess process = {.parent = pid};
  for (int depth = 0; depth < MOST_GENERATIONS && tm_process_find(process.parent, &process);
       depth++) {
    g_autofree char *name = tm_process_read(process.pid, "comm", NULL);
    if (g_strcmp0(name, "tidemark-cli\n") == 0)
      return TRUE;
  }
  return FALSE;
}

gboolean tm_process_runs_as(GPid pid, uid_t user)
{
  g_autofree char *status = tm_process_read(pid, "status", NULL);
  g_autofree char *users = tm_status_text(status, "Uid");
  uid_t real, effective;
  return users && sscanf(users, "%u %u", &real, &effective) == 2 &&
         (user == real || user == effective);
}
