/* JRuby's schema and layout: tabs, and one method on each line. Added keys follow JRuby's. */
#include "analysis/profile/sampling-error.h"
#include "analysis/profile/wording.h"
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

static void print_errors(FILE *stream, const TmProfile *profile, const TmProfileRow *row)
{
  const TmFigures *figures = &row->figures;
  print_number(stream, ",\"total_time_error\":", "%.9f",
               tm_time_error(profile, row->method, figures->total));
  print_number(stream, ",\"self_time_error\":", "%.9f",
               tm_time_error(profile, row->method, figures->self));
  print_number(stream, ",\"total_allocations_error\":", "%.0f",
               tm_allocation_error(profile, figures->total_allocations));
  print_number(stream, ",\"self_allocations_error\":", "%.0f",
               tm_allocation_error(profile, figures->self_allocations));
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

  gboolean counted = profile->view->has_allocations;
  print_string(stream, "],\"file\":", method->file);
  print_number(stream, ",\"line\":", "%.0f", method->line ? (double)method->line : NAN);
  print_number(stream, ",\"total_allocations\":", "%.0f",
               counted ? row->figures.total_allocations : NAN);
  print_number(stream, ",\"self_allocations\":", "%.0f",
               counted ? row->figures.self_allocations : NAN);
  print_errors(stream, profile, row);
  fputc('}', stream);
}

static gboolean print_header(const TmExportJob *job, GError **error)
{
  fputs("{\n\t\"thread_profiles\":[", job->stream);
  return TRUE;
}

static gboolean print_thread(const TmExportJob *job, const TmBody *body, GError **error)
{
  FILE *stream = job->stream;
  const TmProfile *profile = body->profile;
  const TmSession *session = job->view->session;
  const TmThread *thread =
      profile->thread == TM_NONE ? NULL : tm_session_thread(session, profile->thread);

  fputs(body->number ? ",\n\t\t{" : "\n\t\t{", stream);
  print_number(stream, "\n\t\t\t\"total_time\":", "%.9f", profile->total);
  print_string(stream, ",\n\t\t\t\"thread_name\":", thread ? thread->name : body->title);
  fputs(",\n\t\t\t\"methods\":[", stream);
  for (guint n = 0; n < body->rows->len; n++) {
    fputs(n ? ",\n\t\t\t\t" : "\n\t\t\t\t", stream);
    print_method(job, profile, tm_body_row(body, n));
    if (!tm_printer_step(job, body, n, error))
      return FALSE;
  }
  gint64 pid = thread ? tm_session_process(session, thread->process)->pid : 0;
  print_number(stream, "\n\t\t\t],\n\t\t\t\"pid\":", "%.0f", pid ? (double)pid : NAN);
  if (job->request->limit > 0)
    fprintf(stream, ",\n\t\t\t\"methods_left_out\":%u", body->n_left_out);
  fputs("\n\t\t}", stream);
  return TRUE;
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
  return tm_printer_run(&(TmPrinter){print_header, print_thread, print_footer}, job, error);
}
