/* One self-contained page, with JRuby's headings, rows and seven columns. */
#include "analysis/memory/report.h"
#include "core/method-name.h"
#include "export/charts.h"
#include "export/printer.h"
#include "export/writers.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

/* Source and allocations are drawn from an attribute, so that a cell's text is the name alone. */
static const char STYLE[] =
    ":root { color-scheme: light dark; --line: #8885; --band: #3584e422; }\n"
    "body { font: 14px/1.4 system-ui, sans-serif; max-width: 80em; margin: 2em auto;"
    " padding: 0 1em; }\n"
    "h1 { font-size: 1.5em; margin: 1.5em 0 0; overflow-wrap: anywhere; }\n"
    "h3 { font-size: 1em; font-weight: normal; margin: 0.3em 0 1em; }\n"
    "header code { font-size: 1.1em; overflow-wrap: anywhere; }\n"
    "nav a { margin-right: 1em; }\n"
    "figure { margin: 1em 0; }\n"
    "figure svg { width: 100%; height: auto; border: 1px solid var(--line); }\n"
    "table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }\n"
    "th { position: sticky; top: 0; background: Canvas; box-shadow: 0 1px var(--line); }\n"
    "th, td { padding: 0.2em 0.7em; text-align: right; vertical-align: top;"
    " white-space: nowrap; }\n"
    "th:last-child, td:last-child { width: 100%; text-align: left; white-space: normal;"
    " overflow-wrap: anywhere; }\n"
    "tr.break td { border-bottom: 1px solid var(--line); padding: 0.2em; }\n"
    "tr.method { font-weight: bold; background: var(--band); }\n"
    "tr.method:has(:target) { background: #f6d32d66; }\n"
    "td[data-details]::after { content: attr(data-details); display: block; opacity: 0.75;"
    " font-size: 0.9em; font-weight: normal; }\n"
    "td a[name] { scroll-margin-top: 40vh; }\n"
    "a[href] { color: #1a5fb4; text-decoration: none; }\n"
    "@media (prefers-color-scheme: dark) { a[href] { color: #99c1f1; } }\n"
    "a[href]:hover { text-decoration: underline; }\n";

static void print_text(FILE *stream, const char *before, const char *text, const char *after)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *printable = tm_printable_text(valid);
  g_autofree char *escaped = g_markup_escape_text(printable, -1);
  fprintf(stream, "%s%s%s", before, escaped, after);
}

static gboolean print_chart(const TmExportJob *job, GError **error)
{
  const TmExport *request = job->request;
  if (!request->session->has_gc_data)
    return TRUE;
  g_autoptr(GError) lack = NULL;
  if (!tm_charts_check(&lack)) {
    print_text(job->stream, "<p>", lack->message, "</p>\n");
    return TRUE;
  }
  g_autofree char *document = NULL;
  size_t length = 0;
  FILE *memory = open_memstream(&document, &length);
  gboolean drawn = tm_write_timeline_svg(memory, request, error);
  fclose(memory);
  const char *image = drawn ? strstr(document, "<svg") : NULL;
  if (image) {
    print_text(job->stream, "<figure role='img' aria-label='", _("GC timeline"), "'>\n");
    fprintf(job->stream, "%s</figure>\n", image);
  }
  return drawn;
}

static void print_contents(const TmExportJob *job)
{
  if (job->request->merge_threads || job->view->threads->len < 2)
    return;
  print_text(job->stream, "<nav>", _("Threads:"), "\n");
  for (guint i = 0; i < job->view->threads->len; i++) {
    g_autofree char *label =
        tm_session_thread_label(job->view->session, tm_stack_view_thread(job->view, i)->thread);
    fprintf(job->stream, "<a href='#t%u'>", i);
    print_text(job->stream, "", label, "</a>\n");
  }
  fputs("</nav>\n", job->stream);
}

static gboolean print_header(const TmExportJob *job, GError **error)
{
  FILE *stream = job->stream;
  GStrv words = job->view->session->command;
  g_autofree char *command = words ? g_strjoinv(" ", words) : NULL;
  fputs("<!DOCTYPE html>\n<html>\n<head>\n<meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width'>\n",
        stream);
  print_text(stream, "<title>", command ? command : "Profile Report", "</title>\n");
  fprintf(stream, "<style>\n%s</style>\n</head>\n<body>\n<header>\n", STYLE);
  if (command)
    print_text(stream, "<p><code>", command, "</code></p>\n");
  for (guint i = 0; i < job->notes->len; i++)
    print_text(stream, "<p>", job->notes->pdata[i], "</p>\n");
  g_autofree char *memory = tm_memory_headline(job->request->session, &job->request->scope);
  if (memory)
    print_text(stream, "<p>", memory, "</p>\n");
  if (!print_chart(job, error))
    return FALSE;
  if (job->view->threads->len > 0) {
    print_text(
        stream, "<p>",
        job->request->lines
            ? _("Each row is a line of source.")
            : _("Each bold row is a method, with its callers above it and its callees below."),
        "");
    if (job->view->session->weight_unit == TM_WEIGHT_SECONDS)
      print_text(stream, " ", _("Times are in seconds."), "");
    fputs("</p>\n", stream);
  }
  print_contents(job);
  fputs("</header>\n", stream);
  return TRUE;
}

static void print_line(FILE *stream, const TmBody *body, const TmGraphLine *line)
{
  if (line->is_own)
    fprintf(stream, "<tr class='method'>\n  <td>%d%%</td>\n  <td>%d%%</td>\n", line->total_percent,
            line->self_percent);
  else
    fputs("<tr>\n  <td></td>\n  <td></td>\n", stream);
  fprintf(stream, "  <td>%s</td>\n  <td>%s</td>\n  <td>%s</td>\n  <td>%s</td>\n  <td", line->total,
          line->self, line->children, line->calls);

  g_autofree char *details = line->is_own ? tm_printer_details(body->profile, line->row) : NULL;
  if (details && *details)
    print_text(stream, " data-details='", details, "'");
  const char *name = tm_profile_method(body->profile, line->row)->name;
  if (!body->is_printed[line->row]) {
    print_text(stream, ">", name, "</td>\n</tr>\n");
    return;
  }
  fprintf(stream, "><a %st%u-m%u'>", line->is_own ? "name='" : "href='#", body->number,
          tm_profile_row(body->profile, line->row)->method);
  print_text(stream, "", name, "</a></td>\n</tr>\n");
}

static void open_section(const TmExportJob *job, guint number, const char *title, double weight)
{
  g_autofree char *total = tm_printer_total(job->view, weight);
  fprintf(job->stream, "<section id='t%u'>\n", number);
  print_text(job->stream, "<h1>Profile Report: ", title, "</h1>\n");
  fprintf(job->stream, "<h3>%s</h3>\n", total);
}

static void close_section(FILE *stream, const char *left_out)
{
  fputs("</table>\n", stream);
  if (left_out)
    print_text(stream, "<p>", left_out, "</p>\n");
  fputs("</section>\n", stream);
}

static void print_source_lines(const TmExportJob *job, const TmLinesBody *body)
{
  FILE *stream = job->stream;
  open_section(job, body->number, body->title, body->profile->total);
  fputs("<table>\n<tr><th>Total</th><th>Self</th><th>Total allocations</th>"
        "<th>Self allocations</th><th>Line</th></tr>\n",
        stream);
  for (guint i = 0; i < body->profile->rows->len; i++) {
    g_auto(TmPrintedLine) line = tm_printed_line(body->profile, i);
    fprintf(stream, "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td", line.total, line.self,
            line.total_allocations, line.self_allocations);
    if (*line.errors)
      print_text(stream, " data-details='", line.errors, "'");
    print_text(stream, ">", line.place, "</td></tr>\n");
  }
  g_autofree char *left_out = tm_lines_describe_left_out(body);
  close_section(stream, left_out);
}

static gboolean print_thread(const TmExportJob *job, const TmBody *body, GError **error)
{
  FILE *stream = job->stream;
  open_section(job, body->number, body->title, body->profile->total);
  fputs("<table>\n  <tr>\n    <th> %Total</th>\n    <th> %Self</th>\n    <th> Total</th>\n"
        "    <th> Self</th>\n    <th> Children</th>\n    <th> Calls</th>\n    <th>Name</th>\n"
        "  </tr>\n",
        stream);
  for (guint n = 0; n < body->rows->len; n++) {
    guint32 row = tm_body_row(body, n);
    fputs("<tr class='break'><td colspan='7'></td></tr>\n", stream);
    for (guint i = 0; i < tm_graph_block_length(tm_profile_row(body->profile, row)); i++) {
      TmGraphLine line = tm_graph_line(body->profile, row, i);
      print_line(stream, body, &line);
    }
    if (!tm_printer_step(job, body, n, error))
      return FALSE;
  }
  g_autofree char *left_out = tm_body_describe_left_out(body);
  close_section(stream, left_out);
  return TRUE;
}

static void print_footer(const TmExportJob *job)
{
  fputs("</body>\n</html>\n", job->stream);
}

gboolean tm_write_html_report(const TmExportJob *job, GError **error)
{
  return tm_printer_run(
      &(TmPrinter){print_header, print_thread, print_footer, .lines = print_source_lines}, job,
      error);
}
