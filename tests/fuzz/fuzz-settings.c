/* The settings file, imported sets, Ruby source, and the shorter texts that users type: names,
 * filters and commands. */
#include "core/settings-text.h"
#include "format/method-pattern.h"
#include "fuzz.h"
#include "settings/program-text.h"
#include "settings/rule.h"
#include "settings/set-files.h"
#include "settings/settings-merge.h"
#include "settings/source/ruby-definitions.h"

#include <string.h>

/* Whatever was read must survive being saved and read again. */
static void check_saving(const TmSettings *settings)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *saved = tm_settings_to_file_text(settings);
  g_autoptr(TmSettings) again = tm_settings_from_text(saved, strlen(saved), &error);
  g_assert_no_error(error);
  g_assert_cmpuint(tm_settings_count_sets(again), ==, tm_settings_count_sets(settings));
}

/* Into a copy of themselves, so that every name is taken. */
static void try_import(const TmSettings *read)
{
  g_autoptr(TmSettings) imported = tm_settings_copy(read);
  g_autofree char *report = tm_sets_import(imported, read, NULL);
  if (!report)
    return;
  check_saving(imported);
  g_autoptr(TmSettings) undone = tm_settings_copy(imported);
  tm_settings_apply_change(undone, imported, read);
  g_assert_cmpuint(tm_settings_count_sets(undone), ==, tm_settings_count_sets(read));
}

static void try_settings(const char *text, gsize length)
{
  g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(TmSettings) of_session = tm_settings_from_session_text(text, length, warnings);
  g_assert_nonnull(of_session);
  g_autoptr(GError) error = NULL;
  g_autoptr(TmSettings) settings = tm_settings_from_text(text, length, &error);
  g_assert_true(!settings != !error);
  if (!settings)
    return;
  check_saving(settings);
  try_import(settings);
}

static void try_typed_text(const char *text)
{
  TmPattern pattern;
  if (tm_pattern_parse(text, &pattern) == TM_PATTERN_OK) {
    tm_glob_matches(pattern.owner, text);
    tm_glob_matches(pattern.method, text);
  }
  for (guint kind = 0; tm_rule_choice_label(TM_SETUP_FILTERS, kind); kind++)
    tm_rule_fault(TM_SETUP_FILTERS, (TmRule){text, kind, TRUE});
  tm_filter_kind_of(text);
  g_strfreev(tm_command_from_text(text, NULL));
  g_strfreev(tm_environment_from_text(text, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  try_settings((const char *)data, size);
  g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
  g_ptr_array_unref(tm_ruby_find_methods(text));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++)
    try_typed_text(strchr(*line, '=') && size % 2 ? strchr(*line, '=') + 1 : *line);
  return 0;
}
