#include "core/settings-text.h"

#include "core/error.h"
#include "core/text.h"

#include <glib/gi18n.h>
#include <string.h>

static const char *const OFF_ON[] = {"off", "on", NULL};

/* GKeyFile minds case and trailing spaces, and merges a copied group into its original. So names
 * are put in lower case, and each group is renamed "name:line". */
static gboolean append_tidy_line(GString *tidy, char *line, guint number, gboolean of_session)
{
  g_strstrip(line);
  char *equals = strchr(line, '=');
  if (*line == '\0' || *line == '#' || *line == ';')
    return TRUE;
  if (*line == '[' && g_str_has_suffix(line, "]")) {
    gsize length = strcspn(line + 1, "]0123456789");
    /* A later "[Collector 1 limits]" must not become a row. */
    if (of_session && line[1 + length + strspn(line + 1 + length, "0123456789")] != ']')
      length = strcspn(line + 1, "]");
    g_autofree char *group = g_ascii_strdown(line + 1, length);
    g_string_append_printf(tidy, "[%s:%u]\n", g_strstrip(group), number);
    return TRUE;
  }
  if (!equals || equals == line || tidy->len == 0)
    return FALSE;
  g_autofree char *key = g_ascii_strdown(line, equals - line);
  g_string_append_printf(tidy, "%s%s\n", key, equals);
  return TRUE;
}

/* Lines of no known shape are an error, but in a session's copy only count as `skipped`. */
static GKeyFile *parse(const char *text, gsize length, guint *skipped, GError **error)
{
  g_autofree char *decoded = tm_text_from_bytes(text, length, TM_TEXT_SETTINGS, NULL);
  if (!decoded) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, _("It is not a text file"));
    return NULL;
  }
  g_auto(GStrv) lines = g_strsplit(decoded, strchr(decoded, '\n') ? "\n" : "\r", -1);
  g_autoptr(GString) tidy = g_string_new(NULL);
  for (guint i = 0; lines[i]; i++) {
    if (append_tidy_line(tidy, lines[i], i + 1, skipped != NULL))
      continue;
    if (!skipped) {
      g_set_error(error, TM_ERROR, TM_ERROR_BAD_INPUT,
                  _("Line %u is neither a [group], a key=value inside one, nor a comment"), i + 1);
      return NULL;
    }
    ++*skipped;
  }
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autoptr(GError) cause = NULL;
  if (tidy->len == 0 || g_key_file_load_from_data(file, tidy->str, tidy->len, 0, &cause))
    return g_steal_pointer(&file);
  g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, cause->message);
  return NULL;
}

/* Reading a key removes it, so that what is left over is known to be a mistake. */
typedef struct {
  GKeyFile *file;
  const char *name;
  GError *error;       /* the first */
  GPtrArray *warnings; /* gets a sentence for each value that is replaced; may be NULL */
} Group;

static void warn_of_value(Group *group, const char *key, const char *value)
{
  if (group->warnings)
    g_ptr_array_add(
        group->warnings,
        g_strdup_printf(_("This Tidemark does not understand the session’s setting "
                          "“%s=%s”. Figures that depend on it may be missing or wrong."),
                        key, value));
}

static G_GNUC_PRINTF(2, 3) void reject(Group *group, const char *format, ...)
{
  if (group->error)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  group->error = g_error_new(TM_ERROR, TM_ERROR_BAD_INPUT, _("In the group at line %s: %s"),
                             strrchr(group->name, ':') + 1, reason);
}

/* Such as the \* of Integer#\*, typed as it is everywhere else. GLib would warn of a second one. */
static gboolean has_foreign_escape(const char *value)
{
  for (const char *at = strchr(value, '\\'); at; at = strchr(at + 2, '\\'))
    if (!at[1] || !strchr("snrt\\", at[1]))
      return TRUE;
  return FALSE;
}

static char *take_text(Group *group, const char *key)
{
  char *value = g_key_file_get_value(group->file, group->name, key, NULL);
  if (value && !has_foreign_escape(value)) {
    g_free(value);
    value = g_key_file_get_string(group->file, group->name, key, NULL);
  }
  g_key_file_remove_key(group->file, group->name, key, NULL);
  return value;
}

static char *take_required_text(Group *group, const char *key)
{
  char *value = take_text(group, key);
  if (!value)
    reject(group, _("“%s” is missing"), key);
  return value ? value : g_strdup("");
}

/* Unlike a name, a word cannot hold quotation marks or a #, so those are an editor's habits. */
static char *take_word(Group *group, const char *key)
{
  char *value = take_text(group, key);
  if (!value)
    return NULL;
  value[strcspn(value, "#;")] = '\0';
  return g_strstrip(g_strdelimit(value, "\"'", ' '));
}

static int take_choice_or(Group *group, const char *key, const char *const *ids, int if_missing,
                          int if_unknown)
{
  g_autofree char *value = take_word(group, key);
  int index = value ? tm_find_id(ids, value) : if_missing;
  if (index >= 0)
    return index;
  g_autofree char *choices = g_strjoinv(", ", (char **)ids);
  reject(group, _("%s cannot be “%s”; choose one of: %s"), key, value, choices);
  warn_of_value(group, key, value);
  return if_unknown;
}

static int take_choice(Group *group, const char *key, const char *const *ids, int fallback)
{
  return take_choice_or(group, key, ids, fallback, fallback);
}

static gboolean take_boolean(Group *group, const char *key, gboolean fallback)
{
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
  return take_choice(group, key, words, !!fallback) % 2;
}

static guint take_number(Group *group, const char *key, guint min, guint max, guint fallback)
{
  g_autofree char *value = take_word(group, key);
  guint64 number = fallback;
  if (!value || g_ascii_string_to_unsigned(value, 10, min, max, &number, NULL))
    return number;
  reject(group, _("%s must be a whole number from %u to %u, not “%s”"), key, min, max, value);
  warn_of_value(group, key, value);
  return fallback;
}

static void read_header(Group *group, TmSettings *settings)
{
  guint version = take_number(group, "version", 1, G_MAXINT, TM_SETTINGS_VERSION);
  if (version > TM_SETTINGS_VERSION && !group->error)
    group->error = g_error_new(
        TM_ERROR, TM_ERROR_TOO_NEW,
        _("It was written by a newer Tidemark, in format version %u; this one reads version %u"),
        version, TM_SETTINGS_VERSION);
}

static void read_record(Group *group, TmSettings *settings)
{
  /* The stacks of an unknown mode must not be taken for samples. */
  settings->mode = take_choice_or(group, "mode", TM_MODE_IDS, settings->mode, TM_MODE_GC);
  for (int i = 0; i < TM_N_SWITCHES; i++)
    TM_SWITCH(settings, i) = take_boolean(group, TM_SWITCHES[i].key, TM_SWITCH(settings, i));
  settings->interval_us = take_number(group, "interval-us", TM_MIN_INTERVAL_US, TM_MAX_INTERVAL_US,
                                      settings->interval_us);
}

static char *take_set_name(Group *group, const char *key)
{
  char *name = take_text(group, key);
  const char *fault = name ? tm_set_name_fault(g_strstrip(name)) : NULL;
  if (!fault)
    return name;
  reject(group, "%s", fault);
  g_free(name);
  return NULL;
}

static void read_collectors(Group *group, TmSettings *settings)
{
  char *name = take_set_name(group, "set");
  if (name) {
    g_free(settings->set_name);
    settings->set_name = name;
  }
  settings->initially_on = take_choice(group, "initial", OFF_ON, settings->initially_on);
}

static void read_row(Group *group, TmCollectorSet set)
{
  g_autofree char *name = take_required_text(group, "name");
  TmStatus status = take_choice(group, "status", TM_STATUS_IDS, TM_STATUS_COLLECT);
  tm_collector_set_add(&set, name, status, take_boolean(group, "enabled", TRUE));
}

static void read_collector(Group *group, TmSettings *settings)
{
  read_row(group, tm_settings_get_set(settings, 0));
}

static void read_set(Group *group, TmSettings *settings)
{
  g_autofree char *name = take_set_name(group, "name");
  if (!name) {
    reject(group, _("“%s” is missing"), "name");
  } else if (tm_settings_count_sets(settings) == TM_MAX_SETS) {
    reject(group, _("There can be at most %d sets"), TM_MAX_SETS);
  } else {
    TmCollectorSet set = tm_collector_set_new(name);
    set.initially_on = take_choice(group, "initial", OFF_ON, set.initially_on);
    g_array_append_val(settings->other_sets, set);
  }
}

static void read_set_collector(Group *group, TmSettings *settings)
{
  guint last = tm_settings_count_sets(settings) - 1;
  if (last > 0)
    read_row(group, tm_settings_get_set(settings, last));
  else
    reject(group, "%s", _("A [Set Collector] belongs beneath a [Set]"));
}

/* Only at the end, since the set in use may be named anywhere in the file. */
static void check_set_names(const TmSettings *settings, GError **error)
{
  for (guint i = 1; i < tm_settings_count_sets(settings) && !*error; i++) {
    const char *name = tm_settings_get_set(settings, i).name;
    if (tm_settings_find_set(settings, name) != (int)i)
      g_set_error(error, TM_ERROR, TM_ERROR_BAD_INPUT, _("Two sets are named “%s”"), name);
  }
}

static void read_filters(Group *group, TmSettings *settings)
{
  settings->hide_libraries = take_boolean(group, "hide-libraries", settings->hide_libraries);
}

static void read_filter(Group *group, TmSettings *settings)
{
  g_autofree char *pattern = take_required_text(group, "pattern");
  TmFilterKind kind = take_choice(group, "kind", TM_FILTER_KIND_IDS, TM_FILTER_METHOD);
  tm_settings_add_filter(settings, pattern, kind, take_boolean(group, "enabled", TRUE));
}

static void read_group(Group *group, TmSettings *settings)
{
  static const char *const names[] = {"tidemark",      "record",  "collectors", "collector", "set",
                                      "set collector", "filters", "filter",     NULL};
  static void (*const readers[])(Group *, TmSettings *) = {
      read_header, read_record,        read_collectors, read_collector,
      read_set,    read_set_collector, read_filters,    read_filter};

  g_autofree char *name = g_strndup(group->name, strrchr(group->name, ':') - group->name);
  int index = tm_find_id(names, name);
  if (index < 0) {
    reject(group, _("Tidemark has no group “%s”"), name);
    return;
  }
  readers[index](group, settings);
  g_auto(GStrv) unread = g_key_file_get_keys(group->file, group->name, NULL, NULL);
  if (unread && unread[0])
    reject(group, _("Tidemark has no key “%s”"), unread[0]);
}

TmSettings *tm_settings_from_text(const char *text, gsize length, GError **error)
{
  g_autoptr(GKeyFile) file = parse(text, length, NULL, error);
  if (!file)
    return NULL;

  g_autoptr(TmSettings) settings = tm_settings_new();
  g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
  Group group = {file};
  /* The version comes first: it explains whatever else is unknown. */
  for (char **name = names; (group.name = *name); name++)
    if (g_str_has_prefix(group.name, "tidemark:"))
      read_header(&group, settings);
  for (char **name = names; (group.name = *name) && !group.error; name++)
    read_group(&group, settings);
  check_set_names(settings, &group.error);
  if (!group.error)
    return g_steal_pointer(&settings);
  g_propagate_error(error, group.error);
  return NULL;
}

TmSettings *tm_settings_from_session_text(const char *text, gsize length, GPtrArray *warnings)
{
  TmSettings *settings = tm_settings_new();
  /* A session that does not mention requests is from before they were looked for. */
  settings->requests = FALSE;
  guint skipped = 0;
  g_autoptr(GKeyFile) file = parse(text, length, &skipped, NULL);
  if (!file || skipped > 0)
    g_ptr_array_add(warnings, g_strdup(_("This Tidemark cannot read all of the session’s settings. "
                                         "Figures that depend on them may be missing or wrong.")));
  if (!file) {
    settings->mode = TM_MODE_GC;
    return settings;
  }
  g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
  for (char **name = names; *name; name++) {
    /* Neither the version nor the session's own filters enter a figure. */
    gboolean matters = g_str_has_prefix(*name, "record:") || g_str_has_prefix(*name, "collector");
    Group group = {file, *name, .warnings = matters ? warnings : NULL};
    read_group(&group, settings);
    g_clear_error(&group.error);
  }
  return settings;
}
