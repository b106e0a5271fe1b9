/* JRuby's schema and layout: tabs, and one method on each line. Added keys follow JRuby's. */
#include "analysis/profile/sampling-error.h"
#include "analysis/profile/wording.h"
#include "core/hosts.h"
#include "core/json-writer.h"
#include "export/printer.h"
#include "export/writers.h"

static void print_string(FILE *stream, const char *before, const char *text)
{
  fputs(before, stream);
  g_autoptr(TmJson) json = tm_json_new(stream, FALSE);
  tm_json_string(json, NULL, text);
}

/* NAN is null. */
static void print_number(FILE *stream, const char *before, const char *format, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  fputs(before, stream);
  fputs(isfinite(value) ? g_ascii_formatd(digits, sizeof digits, format, value) : "null", stream);
}

static void print_figures(FILE *stream, const TmProfile *profile, const TmFigures *figures)
{
  if (profile->view->has_calls)
    fprintf(stream, ",\"total_calls\":%" G_GUINT64_FORMAT, figures->calls);
  else
    fputs(",\"total_calls\":null", stream);
  print_number(stream, ",\"total_time\":", "%.9f", figures->total);
  print_number(stream, ",\"self_time\":", "%.9f", figures->self);
  print_number(stream, ",\"child_time\":", "%.9f", tm_figures_children(figures));
}

static void print_edge(const TmExportJob *job, const TmProfile *profile, guint n,
                       const TmEdge *edge, guint32 other_end)
{
  FILE *stream = job->stream;
  fprintf(stream, "%s{\"id\":\"%u\"", n ? "," : "", tm_profile_row(profile, other_end)->method);
  print_figures(stream, profile, &edge->figures);
  /* The method with that id may be left out. */
  if (job->request->limit > 0)
    print_string(stream, ",\"name\":", tm_profile_method(profile, other_end)->name);
  fputc('}', stream);
}

/* The source, allocations and errors of a method or of one of its lines. */
static void print_details(const TmExportJob *job, guint32 thread, guint32 method, guint32 line,
                          const TmFigures *figures)
{
  FILE *stream = job->stream;
  gboolean counted = job->view->has_allocations;
  TmFigures errors = tm_figures_errors(job->view, thread, method, figures);
  print_string(stream, ",\"file\":", tm_session_method(job->view->session, method)->file);
  print_number(stream, ",\"line\":", "%.0f", line ? (double)line : NAN);
  print_number(stream, ",\"total_allocations\":", "%.0f",
               counted ? figures->total_allocations : NAN);
  print_number(stream, ",\"self_allocations\":", "%.0f", counted ? figures->self_allocations : NAN);
  print_number(stream, ",\"total_time_error\":", "%.9f", errors.total);
  print_number(stream, ",\"self_time_error\":", "%.9f", errors.self);
  print_number(stream, ",\"total_allocations_error\":", "%.0f", errors.total_allocations);
  print_number(stream, ",\"self_allocations_error\":", "%.0f", errors.self_allocations);
}

static void print_method(const TmExportJob *job, const TmProfile *profile, guint32 index)
{
  FILE *stream = job->stream;
  const TmProfileRow *row = tm_profile_row(profile, index);
  const TmMethod *method = tm_profile_method(profile, index);
  fprintf(stream, "{\"id\":\"%u\"", row->method);
  print_string(stream, ",\"name\":", method->name);
  print_figures(stream, profile, &row->figures);

  fputs(",\"parents\":[", stream);
  for (guint i = 0; i < row->n_callers; i++) {
    const TmEdge *edge = tm_profile_caller(profile, row, i);
    print_edge(job, profile, i, edge, edge->caller);
  }
  fputs("],\"children\":[", stream);
  for (guint i = 0; i < row->n_callees; i++) {
    const TmEdge *edge = tm_profile_callee(profile, row, i);
    print_edge(job, profile, i, edge, edge->callee);
  }
  fputc(']', stream);
  print_details(job, profile->thread, row->method, method->line, &row->figures);
  fputc('}', stream);
}

static gboolean print_header(const TmExportJob *job, GError **error)
{
  fputs("{\n\t\"thread_profiles\":[", job->stream);
  return TRUE;
}

/* One thread's object, whose rows are under `key`. */
typedef struct {
  const char *key, *title;
  guint32 thread;
  guint number, n_left_out;
  double total;
} Section;

static void open_section(const TmExportJob *job, const Section *section)
{
  FILE *stream = job->stream;
  fputs(section->number ? ",\n\t\t{" : "\n\t\t{", stream);
  print_number(stream, "\n\t\t\t\"total_time\":", "%.9f", section->total);
  print_string(stream, ",\n\t\t\t\"thread_name\":",
               section->thread == TM_NONE
                   ? section->title
                   : tm_session_thread(job->view->session, section->thread)->name);
  fprintf(stream, ",\n\t\t\t\"%s\":[", section->key);
}

static void close_section(const TmExportJob *job, const Section *section)
{
  const TmSession *session = job->view->session;
  guint32 process =
      section->thread == TM_NONE ? TM_NONE : tm_session_thread(session, section->thread)->process;
  gint64 pid = process == TM_NONE ? 0 : tm_session_process(session, process)->pid;
  const TmHost *host = tm_process_host(session, process);
  print_number(job->stream, "\n\t\t\t],\n\t\t\t\"pid\":", "%.0f", pid ? (double)pid : NAN);
  if (tm_session_is_merged(session))
    print_string(job->stream, ",\n\t\t\t\"host\":", host ? host->name : NULL);
  if (job->request->limit > 0)
    fprintf(job->stream, ",\n\t\t\t\"%s_left_out\":%u", section->key, section->n_left_out);
  fputs("\n\t\t}", job->stream);
}

static gboolean print_thread(const TmExportJob *job, const TmBody *body, GError **error)
{
  const TmProfile *profile = body->profile;
  Section section = {"methods",    body->title,      profile->thread,
                     body->number, body->n_left_out, profile->total};
  open_section(job, &section);
  for (guint n = 0; n < body->rows->len; n++) {
    fputs(n ? ",\n\t\t\t\t" : "\n\t\t\t\t", job->stream);
    print_method(job, profile, tm_body_row(body, n));
    if (!tm_printer_step(job, body, n, error))
      return FALSE;
  }
  close_section(job, &section);
  return TRUE;
}

static void print_lines(const TmExportJob *job, const TmLinesBody *body)
{
  FILE *stream = job->stream;
  const TmLineProfile *profile = body->profile;
  Section section = {"lines",      body->title,      profile->thread,
                     body->number, body->n_left_out, profile->total};
  open_section(job, &section);
  for (guint n = 0; n < profile->rows->len; n++) {
    const TmLineRow *row = tm_line_row(profile, n);
    fputs(n ? ",\n\t\t\t\t" : "\n\t\t\t\t", stream);
    print_string(stream, "{\"method\":", tm_session_method(job->view->session, row->method)->name);
    print_number(stream, ",\"total_time\":", "%.9f", row->figures.total);
    print_number(stream, ",\"self_time\":", "%.9f", row->figures.self);
    print_details(job, profile->thread, row->method, row->line, &row->figures);
    fputc('}', stream);
  }
  close_section(job, &section);
}

static void print_footer(const TmExportJob *job)
{
  FILE *stream = job->stream;
  const TmSession *session = job->view->session;
  print_string(stream, "\n\t],\n\t\"time_unit\":", TM_WEIGHT_UNIT_IDS[session->weight_unit]);
  fprintf(stream, ",\n\t\"complete\":%s", session->complete ? "true" : "false");
  fprintf(stream, ",\n\t\"hidden_methods\":%u,\n\t\"notes\":[", job->view->n_hidden);
  for (guint i = 0; i < job->notes->len; i++)
    print_string(stream, i ? "," : "", job->notes->pdata[i]);
  fputs("]\n}\n", stream);
}

gboolean tm_write_json_report(const TmExportJob *job, GError **error)
{
  return tm_printer_run(
      &(TmPrinter){print_header, print_thread, print_footer, .lines = print_lines}, job, error);
}
