/* Profile printers: a header, one body for each thread, and a footer. They keep the columns,
 * order and schema of JRuby's printers. */
#pragma once

#include "analysis/profile/line-profile.h"
#include "analysis/profile/profile.h"
#include "export/export.h"

typedef struct {
  const TmProfile *profile;
  const char *title;      /* the thread's name, with its process if need be */
  guint number;           /* of this body, from 0 */
  const GArray *rows;     /* guint32: those of the profile to print, in order */
  const bool *is_printed; /* for each row of the profile */
  guint n_left_out;       /* by the limit */
} TmBody;

typedef struct {
  const TmLineProfile *profile; /* with only the rows to print, in order */
  const char *title;
  guint number, n_left_out;
} TmLinesBody;

typedef struct {
  gboolean (*header)(const TmExportJob *job, GError **error); /* may be NULL */
  gboolean (*body)(const TmExportJob *job, const TmBody *body, GError **error);
  void (*footer)(const TmExportJob *job);
  gboolean omits_idle_top; /* lists "(top)" only where self times would not add up without it */
  void (*lines)(const TmExportJob *job, const TmLinesBody *body); /* NULL if it cannot list them */
} TmPrinter;

gboolean tm_printer_run(const TmPrinter *printer, const TmExportJob *job, GError **error);

/* For a body to call on each of its rows. Returns FALSE once cancelled. */
gboolean tm_printer_step(const TmExportJob *job, const TmBody *body, guint done, GError **error);

static inline guint32 tm_body_row(const TmBody *body, guint n)
{
  return g_array_index(body->rows, guint32, n);
}

/* "12 more methods are left out."; NULL if none is. */
char *tm_body_describe_left_out(const TmBody *body);

/* One line of the graph that the text and HTML printers share, as text that needs no escaping. */
typedef struct {
  guint32 row;     /* of the method that the line names */
  gboolean is_own; /* the method's own line, and not a caller's or callee's */
  int total_percent, self_percent;
  char total[G_ASCII_DTOSTR_BUF_SIZE], self[G_ASCII_DTOSTR_BUF_SIZE];
  char children[G_ASCII_DTOSTR_BUF_SIZE], calls[48];
} TmGraphLine;

/* A method's block has its callers, smallest first, itself, and its callees, largest first. */
guint tm_graph_block_length(const TmProfileRow *row);
TmGraphLine tm_graph_line(const TmProfile *profile, guint32 row, guint line);

/* "Total time: 0.123456", or "Total samples: 12". */
char *tm_printer_total(const TmStackView *view, double total);

/* A time or a number of samples, to fit a column. */
void tm_printer_format_weight(char text[G_ASCII_DTOSTR_BUF_SIZE], const TmStackView *view,
                              double weight);

/* "error: ±0.01 total, ±0.01 self", and those of sampled allocations. */
void tm_printer_add_errors(GString *details, const TmStackView *view, const TmFigures *errors);

/* Source, allocations and sampling errors, as far as known; may be empty. Not escaped. */
char *tm_printer_details(const TmProfile *profile, guint32 row);

/* One row of a report by line, as the text and HTML printers share it. */
typedef struct {
  char total[G_ASCII_DTOSTR_BUF_SIZE], self[G_ASCII_DTOSTR_BUF_SIZE];
  char total_allocations[G_ASCII_DTOSTR_BUF_SIZE], self_allocations[G_ASCII_DTOSTR_BUF_SIZE];
  char *place;  /* "file:line  Class#method"; not escaped */
  char *errors; /* may be empty */
} TmPrintedLine;

TmPrintedLine tm_printed_line(const TmLineProfile *profile, guint index);
void tm_printed_line_clear(TmPrintedLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmPrintedLine, tm_printed_line_clear)

/* "12 more lines are left out."; NULL if none is. */
char *tm_lines_describe_left_out(const TmLinesBody *body);
