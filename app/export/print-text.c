/* The flat and graph printers. Scripts match their headings, so those are never translated. */
#include "core/method-name.h"
#include "export/printer.h"
#include "export/writers.h"

#include <glib/gi18n.h>

#define FLAT_RULE 64
#define GRAPH_RULE 105

static void print_rule(FILE *stream, int length)
{
  while (length-- > 0)
    fputc('-', stream);
  fputc('\n', stream);
}

static void print_opening(const TmExportJob *job, const char *thread, double weight)
{
  g_autofree char *title = tm_printable_text(thread);
  g_autofree char *total = tm_printer_total(job->view, weight);
  fprintf(job->stream, "\n%s profile results:\n%s\n\n", title, total);
}

static void print_left_out(FILE *stream, const TmBody *body)
{
  g_autofree char *sentence = tm_body_describe_left_out(body);
  if (sentence)
    fprintf(stream, "# %s\n", sentence);
}

/* Rows that are sorted by allocations have to show them. */
static gboolean has_details(const TmExportJob *job)
{
  return job->request->details || job->request->order == TM_REPORT_BY_ALLOCATIONS;
}

static void print_figures(const TmExportJob *job, const TmProfile *profile, const TmGraphLine *line,
                          int calls_width)
{
  g_autofree char *name = tm_printable_text(tm_profile_method(profile, line->row)->name);
  fprintf(job->stream, "%10s  %10s  %10s  %*s  %s", line->total, line->self, line->children,
          calls_width, line->calls, name);
  if (has_details(job) && line->is_own) {
    g_autofree char *details = tm_printer_details(profile, line->row);
    g_autofree char *printable = tm_printable_text(details);
    if (*printable)
      fprintf(job->stream, "  [%s]", printable);
  }
  fputc('\n', job->stream);
}

static gboolean print_flat(const TmExportJob *job, const TmBody *body, GError **error)
{
  const TmProfile *profile = body->profile;
  print_opening(job, body->title, profile->total);
  fputs("     total        self    children       calls  method\n", job->stream);
  print_rule(job->stream, FLAT_RULE);
  for (guint i = 0; i < body->rows->len; i++) {
    guint32 row = tm_body_row(body, i);
    TmGraphLine line = tm_graph_line(profile, row, tm_profile_row(profile, row)->n_callers);
    print_figures(job, profile, &line, 10);
    if (!tm_printer_step(job, body, i, error))
      return FALSE;
  }
  print_left_out(job->stream, body);
  return TRUE;
}

static gboolean print_graph(const TmExportJob *job, const TmBody *body, GError **error)
{
  const TmProfile *profile = body->profile;
  print_opening(job, body->title, profile->total);
  fputs(" %total   %self       total        self    children                 calls  name\n",
        job->stream);
  for (guint n = 0; n < body->rows->len; n++) {
    guint32 row = tm_body_row(body, n);
    print_rule(job->stream, GRAPH_RULE);
    for (guint i = 0; i < tm_graph_block_length(tm_profile_row(profile, row)); i++) {
      TmGraphLine line = tm_graph_line(profile, row, i);
      if (line.is_own)
        fprintf(job->stream, "  %4d%%   %4d%%  ", line.total_percent, line.self_percent);
      else
        fprintf(job->stream, "%17s", "");
      print_figures(job, profile, &line, 20);
    }
    if (!tm_printer_step(job, body, n, error))
      return FALSE;
  }
  print_left_out(job->stream, body);
  return TRUE;
}

static void print_lines(const TmExportJob *job, const TmLinesBody *body)
{
  print_opening(job, body->title, body->profile->total);
  fputs("     total        self  total allocs   self allocs  line\n", job->stream);
  print_rule(job->stream, FLAT_RULE);
  for (guint i = 0; i < body->profile->rows->len; i++) {
    g_auto(TmPrintedLine) line = tm_printed_line(body->profile, i);
    g_autofree char *place = tm_printable_text(line.place);
    fprintf(job->stream, "%10s  %10s  %12s  %12s  %s", line.total, line.self,
            line.total_allocations, line.self_allocations, place);
    if (job->request->details && *line.errors)
      fprintf(job->stream, "  [%s]", line.errors);
    fputc('\n', job->stream);
  }
  g_autofree char *left_out = tm_lines_describe_left_out(body);
  if (left_out)
    fprintf(job->stream, "# %s\n", left_out);
}

static void print_notes(const TmExportJob *job)
{
  if (job->view->has_allocations && !has_details(job) && !job->request->lines)
    g_ptr_array_add(job->notes,
                    g_strdup(_("This session has allocations, which “report --details” lists.")));
  for (guint i = 0; i < job->notes->len; i++) {
    g_autofree char *note = tm_printable_text(job->notes->pdata[i]);
    fprintf(job->stream, "%s# %s\n", i == 0 ? "\n" : "", note);
  }
}

gboolean tm_write_flat_report(const TmExportJob *job, GError **error)
{
  return tm_printer_run(
      &(TmPrinter){
          .body = print_flat, .footer = print_notes, .omits_idle_top = TRUE, .lines = print_lines},
      job, error);
}

gboolean tm_write_graph_report(const TmExportJob *job, GError **error)
{
  return tm_printer_run(&(TmPrinter){.body = print_graph, .footer = print_notes}, job, error);
}
