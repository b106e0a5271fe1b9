#include "launch/attach/identity.h"

#include <glib/gi18n.h>

#define LIBRARY "libruby[-0-9.]*\\.so[0-9.]*"
#define PROGRAM "ruby[-0-9.]*"
#define FIRST_EXTENSION "encdb\\.so"

/* As in tidemark_recorder.rb, which has the last word. */
#define SUPPORTED "^(3\\.[1-4]|4\\.0)\\."

const TmMapping *tm_ruby_mapping(GPid pid, const GArray *mappings)
{
  const TmMapping *library = tm_mappings_find(mappings, LIBRARY);
  g_autofree char *program = library ? NULL : tm_process_read_link(pid, "exe");
  if (!program || !mappings)
    return library;
  if (!g_regex_match_simple("/" PROGRAM "$", program, G_REGEX_RAW, 0) &&
      !tm_mappings_find(mappings, FIRST_EXTENSION))
    return NULL;
  for (guint i = 0; i < mappings->len; i++) {
    const TmMapping *mapping = &g_array_index(mappings, TmMapping, i);
    if (mapping->offset == 0 && g_str_equal(mapping->path, program))
      return mapping;
  }
  return NULL;
}

gboolean tm_is_ruby(GPid pid, const GArray *mappings)
{
  if (mappings)
    return tm_ruby_mapping(pid, mappings) != NULL;
  g_autofree char *name = tm_process_read(pid, "comm", NULL);
  return name && g_regex_match_simple("^" PROGRAM "$", name, G_REGEX_RAW, 0);
}

char *tm_ruby_version_in_name(const TmMapping *ruby)
{
  g_autoptr(GRegex) pattern = g_regex_new("\\.so\\.(\\d+\\.\\d+\\.\\d+)$", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(pattern, ruby->path, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *tm_ruby_version_obstacle(GPid pid, const char *engine, const char *version)
{
  if (g_str_equal(engine, "ruby") && g_regex_match_simple(SUPPORTED, version, G_REGEX_RAW, 0))
    return NULL;
  return g_strdup_printf(_("Process %d runs %s %s. Tidemark records CRuby 3.1 to 4.0."), pid,
                         engine, version);
}
