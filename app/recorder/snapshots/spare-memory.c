#include "recorder/snapshots/spare-memory.h"

#include "recorder/base/descriptors.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  NEVER_OVERCOMMIT = 2
};

typedef struct {
  const char *line; /* what precedes the group's path in /proc/self/cgroup */
  const char *mount;
  const char *limits[2], *usage;
  const char *caches[2]; /* lines of memory.stat that count as used, but can be dropped */
} Hierarchy;

static const Hierarchy HIERARCHIES[] = {
    {"0::",
     "/sys/fs/cgroup",
     {"memory.max", "memory.high"},
     "memory.current",
     {"\ninactive_file ", "\nactive_file "}},
    {":memory:",
     "/sys/fs/cgroup/memory",
     {"memory.limit_in_bytes"},
     "memory.usage_in_bytes",
     {"\ntotal_inactive_file ", "\ntotal_active_file "}},
};

/* The program's stack may have no room for these. */
static char text[8192], path[PATH_MAX], group[PATH_MAX];

static bool read_text(const char *folder, const char *name)
{
  return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path &&
         tm_read_small_file(path, text, sizeof text);
}

/* The number after `label` in a file. */
static uint64_t read_number(const char *folder, const char *name, const char *label,
                            uint64_t fallback)
{
  const char *at = name && read_text(folder, name) ? strstr(text, label) : NULL;
  if (!at)
    return fallback;
  char *end;
  uint64_t number = strtoull(at + strlen(label), &end, 10);
  return end == at + strlen(label) ? fallback : number;
}

static uint64_t least(uint64_t a, uint64_t b)
{
  return a < b ? a : b;
}

static uint64_t spare_in_group(const Hierarchy *hierarchy)
{
  uint64_t limit = least(read_number(group, hierarchy->limits[0], "", UINT64_MAX),
                         read_number(group, hierarchy->limits[1], "", UINT64_MAX));
  /* The older hierarchy's word for no limit is a number near this. */
  if (limit > INT64_MAX / 2)
    return UINT64_MAX;
  uint64_t used = read_number(group, hierarchy->usage, "", 0);
  for (int i = 0; i < 2; i++)
    used -= least(used, read_number(group, "memory.stat", hierarchy->caches[i], 0));
  return limit - least(limit, used);
}

/* In a container the path may lead nowhere, and the mount is then the group itself. */
static uint64_t spare_in_hierarchy(const char *root, const Hierarchy *hierarchy)
{
  const char *line = read_text(root, "proc/self/cgroup") ? strstr(text, hierarchy->line) : NULL;
  if (!line)
    return UINT64_MAX;
  const char *own = line + strlen(hierarchy->line);
  snprintf(group, sizeof group, "%s%s%.*s", root, hierarchy->mount, (int)strcspn(own, "\n"), own);
  const char *top = group + strlen(root) + strlen(hierarchy->mount);
  uint64_t spare = spare_in_group(hierarchy);
  for (char *slash; (slash = strrchr(group, '/')) && slash >= top;) {
    *slash = '\0';
    spare = least(spare, spare_in_group(hierarchy));
  }
  return spare;
}

/* Where Linux promises no more than it has, a child is charged for all of its parent's data at
 * once, and the program's next allocation could fail. */
static uint64_t spare_to_commit(const char *root)
{
  if (read_number(root, "proc/sys/vm/overcommit_memory", "", 0) != NEVER_OVERCOMMIT)
    return UINT64_MAX;
  uint64_t limit = read_number(root, "proc/meminfo", "CommitLimit:", UINT64_MAX >> 10);
  uint64_t used = read_number(root, "proc/meminfo", "Committed_AS:", 0) +
                  read_number(root, "proc/self/status", "VmData:", 0);
  return (limit - least(limit, used)) << 10;
}

uint64_t tm_spare_memory(const char *root)
{
  uint64_t kilobytes = read_number(root, "proc/meminfo", "MemAvailable:", UINT64_MAX);
  uint64_t spare = kilobytes == UINT64_MAX ? UINT64_MAX : kilobytes << 10;
  for (size_t i = 0; i < sizeof HIERARCHIES / sizeof *HIERARCHIES; i++)
    spare = least(spare, spare_in_hierarchy(root, &HIERARCHIES[i]));
  return least(spare, spare_to_commit(root));
}
