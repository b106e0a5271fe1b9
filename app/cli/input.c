#include "cli/input.h"

#include "core/memory-import.h"
#include "import/load.h"

TmSession *tm_cli_load(const char *path, TmInterval times, GError **error)
{
  TmSession *session = tm_load_range(path, times, NULL, error);
  const char *hint = session ? tm_memory_import_hint(session, TM_HINT_COMMAND) : NULL;
  if (hint)
    g_ptr_array_insert(session->warnings, 0, g_strdup(hint));
  return session;
}
