#include "core/save-event.h"

#include "core/method-name.h"
#include "core/units.h"

#include <glib/gi18n.h>

char *tm_save_event_describe(const TmSaveEvent *event)
{
  TmUnit unit = event->metric == TM_SAVE_ON_RSS ? TM_UNIT_BYTES : TM_UNIT_DURATION;
  g_autofree char *figure = tm_format_value(event->figure, unit);
  g_autofree char *limit = tm_format_value(event->limit, unit);
  g_autofree char *time = tm_format_value(event->start, TM_UNIT_INSTANT);
  g_autofree char *label = tm_printable_text(event->label ? event->label : "");
  int pid = (int)event->pid;
  if (event->metric == TM_SAVE_ON_LATENCY)
    return g_strdup_printf(_("The request “%s” at %s in process %d took %s (limit: %s)."), label,
                           time, pid, figure, limit);
  return g_strdup_printf(event->metric == TM_SAVE_ON_PAUSE
                             ? _("The GC at %s paused process %d for %s (limit: %s).")
                             : _("At %s, process %d had %s of resident memory (limit: %s)."),
                         time, pid, figure, limit);
}
