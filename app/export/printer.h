/* Profile printers: a header, one body for each thread, and a footer. They keep the columns,
 * order and schema of JRuby's printers. */
#pragma once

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
  gboolean (*header)(const TmExportJob *job, GError **error); /* may be NULL */
  gboolean (*body)(const TmExportJob *job, const TmBody *body, GError **error);
  void (*footer)(const TmExportJob *job);
  gboolean omits_idle_top; /* lists "(top)" only where self times would not add up without it */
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
char *tm_printer_total(const TmProfile *profile);

/* Source, allocations and sampling errors, as far as known; may be empty. Not escaped. */
char *tm_printer_details(const TmProfile *profile, guint32 row);
