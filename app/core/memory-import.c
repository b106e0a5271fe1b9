#include "core/memory-import.h"

#include <glib/gi18n.h>

const char *tm_memory_import_hint(const TmSession *session, TmMemoryHint hint)
{
  if (tm_session_is_heap_dump(session))
    return hint == TM_HINT_PAGE
               ? _("This is a heap dump, which has objects but no GCs, methods or requests. The "
                   "Memory page shows what holds them.")
               : _("This is a heap dump, which has objects but no GCs, methods or requests. "
                   "“tidemark-cli memory” shows what holds them.");
  if (tm_session_is_stat_log(session))
    return hint == TM_HINT_PAGE
               ? _("This is a log of GC.stat’s running totals, with no record of single GCs. The "
                   "Memory page shows whether memory grows.")
               : _("This is a log of GC.stat’s running totals, with no record of single GCs. "
                   "“tidemark-cli memory” shows whether memory grows.");
  return NULL;
}
