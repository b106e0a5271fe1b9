#include "launch/proc/process.h"

#include "format/spool.h"

#include <stdio.h>
#include <string.h>

#define DELETED " (deleted)"

/* Of `stat`, counted from the one after the name. */
enum {
  FIELD_STATE = 0,
  FIELD_PARENT = 1,
  FIELD_USER_TIME = 11,
  FIELD_STARTED = 19,
};

char *tm_process_read(GPid pid, const char *file, gsize *length)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, file);
  char *contents = NULL;
  return g_file_get_contents(path, &contents, length, NULL) ? contents : NULL;
}

static char *without_deleted(char *path)
{
  if (path && g_str_has_suffix(path, DELETED))
    path[strlen(path) - strlen(DELETED)] = '\0';
  return path;
}

char *tm_process_read_link(GPid pid, const char *link)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, link);
  return without_deleted(g_file_read_link(path, NULL));
}

char *tm_status_text(const char *status, const char *name)
{
  g_autofree char *label = g_strconcat("\n", name, ":", NULL);
  const char *line = status ? strstr(status, label) : NULL;
  if (!line)
    return NULL;
  line += strlen(label);
  return g_strstrip(g_strndup(line, strcspn(line, "\n")));
}

guint64 tm_status_number(const char *status, const char *name)
{
  g_autofree char *text = tm_status_text(status, name);
  return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

GStrv tm_process_command(GPid pid)
{
  gsize length = 0;
  g_autofree char *line = tm_process_read(pid, "cmdline", &length);
  /* A new title is padded to the length of the old one. */
  while (length > 0 && (line[length - 1] == '\0' || line[length - 1] == ' '))
    line[--length] = '\0';
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (gsize at = 0; at < length; at += strlen(line + at) + 1)
    g_strv_builder_add(words, line + at);
  if (length == 0)
    g_strv_builder_add(words, "ruby");
  return g_strv_builder_end(words);
}

gboolean tm_process_find(GPid pid, TmLiveProcess *process)
{
  g_autofree char *line = tm_process_read(pid, "stat", NULL);
  const char *name_end = line ? strrchr(line, ')') : NULL;
  if (!name_end || !name_end[1])
    return FALSE;
  g_auto(GStrv) fields = g_strsplit(name_end + 2, " ", FIELD_STARTED + 2);
  if (g_strv_length(fields) <= FIELD_STARTED)
    return FALSE;
  *process = (TmLiveProcess){
      .pid = pid,
      .parent = (GPid)g_ascii_strtoll(fields[FIELD_PARENT], NULL, 10),
      .state = fields[FIELD_STATE][0],
      .started = g_ascii_strtoull(fields[FIELD_STARTED], NULL, 10),
      .user_time = g_ascii_strtoull(fields[FIELD_USER_TIME], NULL, 10),
      .is_snapshot = strstr(line, " (tidemark-heap) ") != NULL,
  };
  return process->state != 'Z' && process->state != 'X';
}

gboolean tm_process_is_alive(const TmLiveProcess *process)
{
  TmLiveProcess now;
  return tm_process_find(process->pid, &now) && now.started == process->started;
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
  const TmLiveProcess *first = a, *second = b;
  if (first->started != second->started)
    return first->started < second->started ? -1 : 1;
  return first->pid - second->pid;
}

GArray *tm_processes(void)
{
  GArray *all = g_array_new(FALSE, FALSE, sizeof(TmLiveProcess));
  g_autoptr(GDir) dir = g_dir_open("/proc", 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    gint64 pid;
    TmLiveProcess process;
    if (g_ascii_string_to_signed(name, 10, 1, G_MAXINT, &pid, NULL) &&
        tm_process_find((GPid)pid, &process))
      g_array_append_val(all, process);
  }
  g_array_sort(all, compare_starts);
  return all;
}

GArray *tm_process_descendants(GPid pid)
{
  g_autoptr(GArray) all = tm_processes();
  g_autoptr(GHashTable) family = g_hash_table_new(NULL, NULL);
  g_hash_table_add(family, GINT_TO_POINTER(pid));
  GArray *descendants = g_array_new(FALSE, FALSE, sizeof(TmLiveProcess));
  for (guint i = 0; i < all->len; i++) {
    const TmLiveProcess *process = &g_array_index(all, TmLiveProcess, i);
    if (!process->is_snapshot && g_hash_table_contains(family, GINT_TO_POINTER(process->parent))) {
      g_hash_table_add(family, GINT_TO_POINTER(process->pid));
      g_array_append_val(descendants, *process);
    }
  }
  return descendants;
}

static void clear_mapping(gpointer mapping)
{
  g_free(((TmMapping *)mapping)->path);
}

GArray *tm_process_mappings(GPid pid)
{
  g_autofree char *text = tm_process_read(pid, "maps", NULL);
  if (!text)
    return NULL;
  GArray *mappings = g_array_new(FALSE, FALSE, sizeof(TmMapping));
  g_array_set_clear_func(mappings, clear_mapping);
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
    TmMapping mapping;
    char access[5];
    int path_at = 0;
    if (sscanf(line,
               "%" G_GINT64_MODIFIER "x-%" G_GINT64_MODIFIER "x %4s %" G_GINT64_MODIFIER
               "x %*s %*s %n",
               &mapping.start, &mapping.end, access, &mapping.offset, &path_at) != 4 ||
        path_at == 0)
      continue;
    mapping.is_writable = strchr(access, 'w') != NULL;
    mapping.is_code = strchr(access, 'x') != NULL;
    mapping.path = without_deleted(g_strdup(line + path_at));
    g_array_append_val(mappings, mapping);
  }
  return mappings;
}

const TmMapping *tm_mappings_find(const GArray *mappings, const char *name_pattern)
{
  g_autofree char *whole = g_strconcat("^(", name_pattern, ")$", NULL);
  g_autoptr(GRegex) pattern = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
  for (guint i = 0; mappings && i < mappings->len; i++) {
    const TmMapping *mapping = &g_array_index(mappings, TmMapping, i);
    const char *slash = strrchr(mapping->path, '/');
    if (slash && mapping->offset == 0 && g_regex_match(pattern, slash + 1, 0, NULL))
      return mapping;
  }
  return NULL;
}

gboolean tm_mappings_have_spool(const GArray *mappings, const char *folder_name)
{
  for (guint i = 0; mappings && i < mappings->len; i++) {
    const char *path = g_array_index(mappings, TmMapping, i).path;
    if (g_str_has_suffix(path, TM_SPOOL_SUFFIX) &&
        strstr(path, folder_name ? folder_name : "/tidemark-"))
      return TRUE;
  }
  return FALSE;
}
