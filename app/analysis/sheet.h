/* Results as headings, sentences and tables, worded once for the terminal, Markdown and the window.
 */
#pragma once

#include "analysis/histogram.h"
#include "core/distribution.h"
#include "core/session.h"

#include <stdio.h>

typedef enum {
  TM_BLOCK_HEADING,
  TM_BLOCK_TEXT,
  TM_BLOCK_NOTE, /* text of less weight: a caveat, or how to read a table */
  TM_BLOCK_CODE, /* lines to copy */
  TM_BLOCK_TABLE,
  TM_BLOCK_HISTOGRAM, /* a table that the window draws as a chart */
} TmBlockKind;

typedef enum {
  TM_TONE_PLAIN,
  TM_TONE_BETTER,
  TM_TONE_WORSE,
} TmTone;

typedef struct {
  TmBlockKind kind;
  char *text; /* NULL for a plain table */
  const char
      *columns; /* a letter per column: 'l' for a name, 'w' for words that wrap, 'r' for figures */
  gboolean has_titles; /* in the first row */
  GPtrArray *cells;    /* row by row */
  GArray *links;       /* TmInterval that each row below the titles is about; or NULL */
  GArray *locations; /* likewise its line (guint32), in TmSession.locations, or TM_NONE; or NULL */
  GArray *tones;     /* TmTone of each cell, as far as the last marked one; or NULL */
  TmHistogramChart *chart;
} TmBlock;

typedef struct {
  GPtrArray *blocks; /* TmBlock */
} TmSheet;

TmSheet *tm_sheet_new(void);
void tm_sheet_free(TmSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSheet, tm_sheet_free)

void tm_sheet_add(TmSheet *sheet, TmBlockKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

void tm_sheet_add_notes(TmSheet *sheet, const GPtrArray *sentences);

/* `columns` must be a literal. `titles` has one string per column, or is NULL. */
TmBlock *tm_sheet_add_table(TmSheet *sheet, const char *columns, const char *const *titles);

void tm_table_add_text(TmBlock *table, const char *text);
void tm_table_take_text(TmBlock *table, char *text);
void tm_table_add_value(TmBlock *table, double value, TmUnit unit);

/* Of the cell that was added last. Its words must say the same: only the window shows the mark. */
void tm_table_mark_cell(TmBlock *table, TmTone tone);
TmTone tm_table_get_tone(const TmBlock *table, guint cell);

/* Call each once for every row, or never. */
void tm_table_link_row(TmBlock *table, double start, double end);
void tm_table_link_location(TmBlock *table, guint32 location);

/* Copies `chart`. */
void tm_sheet_add_histogram(TmSheet *sheet, const TmHistogramChart *chart);

/* A table whose rows come from tm_table_add_times(). */
TmBlock *tm_sheet_add_times_table(TmSheet *sheet, const char *first_title);
void tm_table_add_times(TmBlock *table, const char *label, const TmDistribution *seconds);

void tm_sheet_print_text(const TmSheet *sheet, FILE *stream);
void tm_sheet_print_markdown(const TmSheet *sheet, FILE *stream);
