#include "settings/set-files.h"

#include "core/error.h"
#include "core/output-file.h"
#include "core/settings-text.h"
#include "core/units.h"
#include "settings/collector-sets.h"
#include "settings/rule.h"
#include "settings/settings-file.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
  MAX_IMPORTED_ROWS = 10000
};

gboolean tm_set_export(TmCollectorSet set, const char *path, GError **error)
{
  g_autoptr(TmOutputFile) output = tm_output_file_open(path, 0666, error);
  if (!output)
    return FALSE;
  TmCollectorSet named_rows = tm_collector_set_copy(set);
  tm_settings_remove_blank_rows(TM_ROWS_OF_SET(named_rows), TM_SETUP_COLLECTORS);
  g_autofree char *text = tm_collector_set_to_text(named_rows);
  tm_collector_set_clear(&named_rows);
  fputs(text, output->stream);
  return tm_output_file_commit(output, error);
}

static gboolean check_size(const TmSettings *read, GError **error)
{
  guint rows = 0;
  for (guint i = 0; i < tm_settings_count_sets(read); i++)
    rows += tm_settings_get_set(read, i).collectors->len;
  g_autofree char *limit = tm_format_value(MAX_IMPORTED_ROWS, TM_UNIT_COUNT);
  if (rows == 0)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, _("It holds no collectors"));
  else if (rows > MAX_IMPORTED_ROWS)
    g_set_error(error, TM_ERROR, TM_ERROR_LIMIT, _("It holds more than the limit of %s collectors"),
                limit);
  return rows > 0 && rows <= MAX_IMPORTED_ROWS;
}

/* A row without a name would not be saved, and so would go missing unnoticed. */
static gboolean check_names(const TmSettings *read, GError **error)
{
  for (guint i = 0; i < tm_settings_count_sets(read); i++) {
    TmCollectorSet set = tm_settings_get_set(read, i);
    for (guint row = 0; row < set.collectors->len; row++) {
      if (*g_array_index(set.collectors, TmCollector, row).name)
        continue;
      g_set_error(error, TM_ERROR, TM_ERROR_BAD_INPUT, _("Row %u of the set “%s” has no name"),
                  row + 1, set.name);
      return FALSE;
    }
  }
  return TRUE;
}

static void name_default_set(TmSettings *read, const char *path)
{
  int index = tm_settings_find_set(read, TM_DEFAULT_SET);
  g_autofree char *stem = g_filename_display_basename(path);
  char *dot = strrchr(stem, '.');
  if (dot)
    *dot = '\0';
  if (index >= 0) /* it keeps its name if the file's is not fit for a set */
    tm_sets_rename(read, index, stem, NULL);
}

TmSettings *tm_sets_read(const char *path, GError **error)
{
  g_autoptr(TmSettings) read = tm_settings_read(path, error);
  if (!read || !check_size(read, error) || !check_names(read, error)) {
    g_autofree char *name = g_filename_display_name(path);
    g_prefix_error(error, _("Cannot import collectors from “%s”. "), name);
    return NULL;
  }
  name_default_set(read, path);
  return g_steal_pointer(&read);
}

static guint count_invalid_names(TmCollectorSet set)
{
  guint count = 0;
  for (guint i = 0; i < set.collectors->len; i++)
    count += tm_rule_fault(TM_SETUP_COLLECTORS,
                           tm_rule_get(TM_ROWS_OF_SET(set), TM_SETUP_COLLECTORS, i)) != NULL;
  return count;
}

static char *describe_import(const char *first, guint sets, guint invalid)
{
  g_autofree char *others = tm_format_value(sets - 1, TM_UNIT_COUNT);
  g_autofree char *names = tm_format_value(invalid, TM_UNIT_COUNT);
  g_autofree char *added =
      sets == 1 ? g_strdup_printf(_("The set “%s” was imported, and is now in use."), first)
                : g_strdup_printf(ngettext("The set “%s”, now in use, and %s more were imported.",
                                           "The set “%s”, now in use, and %s more were imported.",
                                           sets - 1),
                                  first, others);
  g_autofree char *caveat =
      invalid == 0
          ? NULL
          : g_strdup_printf(ngettext("%s name is not valid, and has no effect.",
                                     "%s names are not valid, and have no effect.", invalid),
                            names);
  return g_strjoin(" ", added, caveat, NULL);
}

char *tm_sets_import(TmSettings *settings, const TmSettings *read, GError **error)
{
  guint invalid = 0;
  for (guint i = tm_settings_count_sets(read); i-- > 0;) {
    TmCollectorSet set = tm_settings_get_set(read, i);
    g_autofree char *name = tm_sets_unused_name(settings, set.name);
    if (!tm_sets_create(settings, name, &set, error))
      return NULL;
    invalid += count_invalid_names(set);
  }
  return describe_import(settings->set_name, tm_settings_count_sets(read), invalid);
}
