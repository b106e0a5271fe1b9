/* Why an input has no record. */
#pragma once

#include "import/gc/gc-import.h"

/* From the weakest to the strongest. */
typedef enum {
  TM_CLUE_BLANK,
  TM_CLUE_OTHER_TEXT,
  TM_CLUE_EMPTY_LIST,
  TM_CLUE_NIL,
  TM_CLUE_TITLES,
  TM_CLUE_GC_STAT,
  TM_CLUE_TRUFFLERUBY,
  TM_CLUE_JRUBY_TEXT,
  TM_CLUE_COLUMNS,
  TM_CLUE_ARCHIVE,
} TmClue;

TmClue tm_find_clue(const char *line, gboolean is_first);

/* An empty session that gives the reason and a snippet, or an error for unusable input. */
TmSession *tm_explain_no_records(TmClue clue, const TmGcNotes *notes, GError **error);
