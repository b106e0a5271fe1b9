/* What the user is told about imported GC data. */
#pragma once

#include "import/gc/gc-import.h"

/* Sets the format, and warns of what was skipped, repeated, lost or never measured. */
void tm_explain_records(TmSession *session, const TmGcNotes *notes);
void tm_explain_processes(TmSession *session);

/* Signs of why an input has no record, from the weakest to the strongest. */
typedef enum {
  TM_CLUE_NONE,
  TM_CLUE_BLANK,
  TM_CLUE_EMPTY_LIST,
  TM_CLUE_NIL,
  TM_CLUE_EMPTY_REPORT,
  TM_CLUE_GC_STAT,
  TM_CLUE_TRUFFLERUBY,
} TmClue;

TmClue tm_find_clue(const char *line);

/* An empty session that gives the reason, or an error if there is no telling. */
TmSession *tm_explain_no_records(TmClue clue, const TmGcNotes *notes, GError **error);
