#include "cli/commands.h"

#include "core/error.h"
#include "core/method-name.h"
#include "launch/recovery.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

/* Never the name that it was being written to: a later recording may have that by now. */
static char *choose_target(const TmAbandoned *abandoned)
{
  g_autofree char *folder = abandoned->output ? g_path_get_dirname(abandoned->output) : NULL;
  if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR) || g_str_equal(folder, "/dev"))
    return tm_session_file_default_name(abandoned->started_at);
  g_autoptr(GString) stem = g_string_new(abandoned->output);
  if (g_str_has_suffix(stem->str, ".tidemark"))
    g_string_truncate(stem, stem->len - strlen(".tidemark"));
  return tm_session_file_free_name(g_string_append(stem, "-recovered")->str);
}

static gboolean recover(const TmAbandoned *abandoned, const char *output, GError **error)
{
  g_autofree char *rebuilt = tm_recovery_rebuild(abandoned, NULL, error);
  g_autofree char *target = output ? g_strdup(output) : choose_target(abandoned);
  if (!rebuilt || !tm_session_file_save_as(rebuilt, target, NULL, error))
    return FALSE;
  tm_unsaved_discard(rebuilt);
  if (!g_str_equal(target, "-"))
    puts(target);
  return TRUE;
}

static void print_entry(const TmAbandoned *abandoned)
{
  g_autoptr(GDateTime) time =
      g_date_time_new_from_unix_local(abandoned->started_at / G_USEC_PER_SEC);
  g_autofree char *when = time ? g_date_time_format(time, "%F %T") : NULL;
  g_autofree char *command = tm_printable_text(abandoned->command);
  printf("%s  %s\n", when ? when : "", command);
}

int tm_command_recover(char ***arguments, GError **error)
{
  gboolean list = FALSE;
  gboolean discard = FALSE;
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {
      {"list", 0, 0, G_OPTION_ARG_NONE, &list, _("Only list them"), NULL},
      {"discard", 0, 0, G_OPTION_ARG_NONE, &discard, _("Delete them instead"), NULL},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, _("Save only the newest, as this file"),
       _("FILE")},
      {NULL},
  };
  if (!tm_cli_parse(arguments, NULL,
                    _("Saves the recordings left behind by a killed Tidemark or a full disk, and "
                      "prints their file names."),
                    entries, NULL, error))
    return TM_EXIT_UNUSABLE;
  if ((*arguments)[1] || list + discard + (output != NULL) > 1) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("recover takes no file, and at most one of --list, --discard and -o"));
    return TM_EXIT_UNUSABLE;
  }

  g_autoptr(GPtrArray) all = tm_recovery_list();
  if (all->len == 0) {
    tm_cli_tell("%s", _("There is nothing to recover."));
    return output ? TM_EXIT_UNUSABLE : TM_EXIT_OK;
  }
  for (guint i = 0; i < (output ? 1 : all->len); i++) {
    if (list)
      print_entry(all->pdata[i]);
    else if (discard)
      tm_recovery_discard(all->pdata[i]);
    else if (!recover(all->pdata[i], output, error))
      return TM_EXIT_UNUSABLE;
  }
  return TM_EXIT_OK;
}
