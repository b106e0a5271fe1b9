#include "launch/control/processes.h"

#include <stdio.h>

enum {
  MOST_GENERATIONS = 256 /* ids that are reused meanwhile could make a circle */
};

static char *read_part(GPid pid, const char *name)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
  char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  return text;
}

gboolean tm_process_look_up(GPid pid, TmProcessFacts *facts)
{
  enum {
    STATE = 1,
    PARENT,
    BORN = 20
  };
  g_autofree char *line = read_part(pid, "stat");
  const char *name_end = line ? strrchr(line, ')') : NULL;
  g_auto(GStrv) fields = g_strsplit(name_end ? name_end : "", " ", 0);
  if (g_strv_length(fields) <= BORN || strpbrk(fields[STATE], "ZX"))
    return FALSE;
  *facts = (TmProcessFacts){pid, atoi(fields[PARENT]), g_ascii_strtoull(fields[BORN], NULL, 10)};
  return TRUE;
}

int tm_process_depth_below(GPid pid, GPid ancestor)
{
  TmProcessFacts facts = {.parent = pid};
  for (int depth = 0; depth < MOST_GENERATIONS; depth++) {
    if (facts.parent == ancestor)
      return depth;
    if (!tm_process_look_up(facts.parent, &facts))
      break;
  }
  return -1;
}

gboolean tm_process_runs_as(GPid pid, uid_t user)
{
  g_autofree char *status = read_part(pid, "status");
  const char *line = status ? strstr(status, "\nUid:") : NULL;
  uid_t real, effective;
  return line && sscanf(line, " Uid: %u %u", &real, &effective) == 2 &&
         (user == real || user == effective);
}

gboolean tm_process_has_recorder(GPid pid)
{
  g_autofree char *maps = read_part(pid, "maps");
  return maps && strstr(maps, "/tidemark_native.so");
}

gboolean tm_process_is_under_cli(GPid pid)
{
  TmProcessFacts facts = {.parent = pid};
  for (int depth = 0; depth < MOST_GENERATIONS && tm_process_look_up(facts.parent, &facts);
       depth++) {
    g_autofree char *name = read_part(facts.pid, "comm");
    if (g_strcmp0(name, "tidemark-cli\n") == 0)
      return TRUE;
  }
  return FALSE;
}
