#include "cli/input.h"

#include "core/error.h"
#include "core/memory-import.h"
#include "import/load.h"

#include <glib/gi18n.h>

const char *const *tm_cli_files(char **arguments, GError **error)
{
  char **operands = arguments + 1;
  if (g_strcmp0(*operands, "--") == 0)
    operands++;
  if (*operands)
    return (const char *const *)operands;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                      _("Name a file, or several sessions, or - for standard input"));
  return NULL;
}

TmSession *tm_cli_load(const char *path, TmInterval times, GError **error)
{
  return tm_cli_load_all((const char *[]){path, NULL}, times, error);
}

TmSession *tm_cli_load_all(const char *const *paths, TmInterval times, GError **error)
{
  TmSession *session =
      paths[1] ? tm_load_files(paths, NULL, error) : tm_load_range(*paths, times, NULL, error);
  const char *hint = session ? tm_memory_import_hint(session, TM_HINT_COMMAND) : NULL;
  if (hint)
    g_ptr_array_insert(session->warnings, 0, g_strdup(hint));
  return session;
}
