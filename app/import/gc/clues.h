/* Why an input has no record. */
#pragma once

#include "import/gc/gc-import.h"

/* From the weakest to the strongest. */
typedef enum {
  TM_CLUE_BLANK,
  TM_CLUE_BARE_LIST, /* these two stand for records only if the input holds nothing else */
  TM_CLUE_BARE_NIL,
  TM_CLUE_OTHER_TEXT,
  TM_CLUE_EMPTY_LIST,
  TM_CLUE_NIL,
  TM_CLUE_TITLES,
  TM_CLUE_GC_STAT,
  TM_CLUE_TRUFFLERUBY,
  TM_CLUE_PRINTED_PROFILE,
  TM_CLUE_COLUMNS,
  TM_CLUE_RUBY_SOURCE,
  TM_CLUE_ARCHIVE,
} TmClue;

/* What the lines so far have shown. Starts zeroed. */
typedef struct {
  TmClue strongest;
  gboolean follows_profiler; /* the line before named GC::Profiler */
  gboolean follows_count;    /* the line before was TruffleRuby's count */
  gboolean has_pid;
} TmClues;

/* `head` is the input's beginning, before any unwrapping. */
void tm_clues_read_head(TmClues *clues, const char *head);
void tm_clues_read_line(TmClues *clues, const char *line);

/* Whether `name` can only be meant for GC::Profiler's records. */
gboolean tm_names_records(const char *name);

/* An empty session that gives the reason and a snippet, or an error for unusable input. */
TmSession *tm_explain_no_records(TmClue clue, const TmGcNotes *notes, GError **error);
