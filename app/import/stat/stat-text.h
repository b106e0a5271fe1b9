/* Gathers the fields in a log's lines into readings of GC.stat, which may span lines or share one.
 */
#pragma once

#include "import/decode/unwrap.h"
#include "import/stat/stat-log.h"

typedef struct TmStatText TmStatText;

/* `log` is borrowed. */
TmStatText *tm_stat_text_new(TmStatLog *log);
void tm_stat_text_free(TmStatText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStatText, tm_stat_text_free)

gboolean tm_stat_text_read(TmStatText *text, const TmTextLine *line, GError **error);
gboolean tm_stat_text_finish(TmStatText *text, gboolean is_cut, GError **error);
