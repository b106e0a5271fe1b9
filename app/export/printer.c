#include "export/printer.h"

#include "analysis/profile/sampling-error.h"
#include "analysis/profile/wording.h"
#include "core/error.h"

#include <glib/gi18n.h>
#include <string.h>

#define FIELD_WIDTH 10
#define UNAVAILABLE "n/a"

static gint compare_self(gconstpointer a, gconstpointer b, gpointer profile)
{
  double left = tm_profile_row(profile, *(const guint32 *)a)->figures.self;
  double right = tm_profile_row(profile, *(const guint32 *)b)->figures.self;
  return (left < right) - (left > right);
}

static gint compare_allocations(gconstpointer a, gconstpointer b, gpointer profile)
{
  double left = tm_profile_row(profile, *(const guint32 *)a)->figures.self_allocations;
  double right = tm_profile_row(profile, *(const guint32 *)b)->figures.self_allocations;
  return (left < right) - (left > right);
}

/* The sort is stable, so equal figures stay in the order of their totals. */
static GArray *order_rows(const TmPrinter *printer, TmProfile *profile, TmReportOrder order)
{
  GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(guint32), profile->rows->len);
  for (guint32 i = 0; i < profile->rows->len; i++) {
    const TmProfileRow *row = tm_profile_row(profile, i);
    if (!printer->omits_idle_top || row->method != TM_METHOD_TOP || row->figures.self != 0)
      g_array_append_val(rows, i);
  }
  if (order != TM_REPORT_BY_TOTAL)
    g_array_sort_with_data(rows, order == TM_REPORT_BY_SELF ? compare_self : compare_allocations,
                           profile);
  return rows;
}

char *tm_body_describe_left_out(const TmBody *body)
{
  if (body->n_left_out == 0)
    return NULL;
  g_autofree char *count = tm_format_value(body->n_left_out, TM_UNIT_COUNT);
  return g_strdup_printf(
      ngettext("%s more method is left out.", "%s more methods are left out.", body->n_left_out),
      count);
}

char *tm_lines_describe_left_out(const TmLinesBody *body)
{
  g_autofree char *count = tm_format_value(body->n_left_out, TM_UNIT_COUNT);
  return body->n_left_out == 0
             ? NULL
             : g_strdup_printf(ngettext("%s more line is left out.", "%s more lines are left out.",
                                        body->n_left_out),
                               count);
}

static char *title_of(const TmExportJob *job, const TmViewThread *thread)
{
  return thread ? tm_session_thread_label(job->view->session, thread->thread)
                : g_strdup("all threads");
}

static guint count_left_out(const TmExportJob *job, guint n_rows)
{
  return job->request->limit > 0 && n_rows > job->request->limit ? n_rows - job->request->limit : 0;
}

static gboolean print_lines(const TmPrinter *printer, const TmExportJob *job,
                            const TmViewThread *thread, guint number, GError **error)
{
  TmProgress unwatched = tm_export_substep(job);
  g_autoptr(TmLineProfile) profile = tm_line_profile_new(job->view, thread, &unwatched, error);
  if (!profile)
    return FALSE;
  g_autofree char *title = title_of(job, thread);
  TmLinesBody body = {profile, title, number, count_left_out(job, profile->rows->len)};
  tm_line_profile_sort(profile, job->request->order);
  g_array_set_size(profile->rows, profile->rows->len - body.n_left_out);
  printer->lines(job, &body);
  return TRUE;
}

static gboolean prepare_lines(const TmPrinter *printer, const TmExportJob *job, GError **error)
{
  if (!printer->lines) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("--lines needs the flat, html or json format"));
    return FALSE;
  }
  if (!tm_session_check_lines(job->view->session, error))
    return FALSE;
  g_ptr_array_add(job->notes,
                  g_strdup(_("A line’s self figures include the C methods that it calls.")));
  const char *caveat = tm_describe_line_accuracy(job->view->session);
  if (caveat)
    g_ptr_array_add(job->notes, g_strdup(caveat));
  return TRUE;
}

static gboolean print_body(const TmPrinter *printer, const TmExportJob *job,
                           const TmViewThread *thread, guint number, GError **error)
{
  TmProgress unwatched = tm_export_substep(job);
  g_autoptr(TmProfile) profile = tm_profile_new_from_view(job->view, thread, &unwatched, error);
  if (!profile)
    return FALSE;
  g_autofree char *title = title_of(job, thread);
  g_autoptr(GArray) rows = order_rows(printer, profile, job->request->order);
  g_autofree bool *is_printed = g_new0(bool, profile->rows->len);
  TmBody body = {profile, title, number, rows, is_printed, count_left_out(job, rows->len)};
  g_array_set_size(rows, rows->len - body.n_left_out);
  for (guint i = 0; i < rows->len; i++)
    is_printed[tm_body_row(&body, i)] = true;
  return printer->body(job, &body, error);
}

static guint count_bodies(const TmExportJob *job)
{
  return job->request->merge_threads ? MIN(job->view->threads->len, 1) : job->view->threads->len;
}

gboolean tm_printer_run(const TmPrinter *printer, const TmExportJob *job, GError **error)
{
  if (job->request->order == TM_REPORT_BY_ALLOCATIONS &&
      !tm_state_choice_includes(job->view->shape.state, TM_SHOW_RUNNING)) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                        _("Cannot sort by allocations: a thread makes none while it waits."));
    return FALSE;
  }
  if (job->request->order == TM_REPORT_BY_ALLOCATIONS && !job->view->has_allocations) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                        job->view->session->has_allocations
                            ? _("Cannot sort by allocations: this file’s have no timestamps, so "
                                "a range has none.")
                            : _("Cannot sort by allocations: none were recorded. Record with "
                                "--allocations."));
    return FALSE;
  }
  if (job->request->lines && !prepare_lines(printer, job, error))
    return FALSE;
  char *note = tm_describe_sampling_error(job->view, tm_export_format_plainly);
  if (note)
    g_ptr_array_add(job->notes, note);
  if (printer->header && !printer->header(job, error))
    return FALSE;
  for (guint i = 0; i < count_bodies(job); i++) {
    const TmViewThread *thread =
        job->request->merge_threads ? NULL : tm_stack_view_thread(job->view, i);
    if (!(job->request->lines ? print_lines : print_body)(printer, job, thread, i, error))
      return FALSE;
  }
  printer->footer(job);
  return TRUE;
}

gboolean tm_printer_step(const TmExportJob *job, const TmBody *body, guint done, GError **error)
{
  double share = (body->number + (double)done / body->rows->len) / count_bodies(job);
  return tm_progress_update(job->progress, 0.4 + 0.6 * share, error);
}

/* Microseconds, but finer for a time that would read as zero, and coarser to keep to the field. */
void tm_printer_format_weight(char text[G_ASCII_DTOSTR_BUF_SIZE], const TmStackView *view,
                              double weight)
{
  if (isnan(weight)) {
    g_strlcpy(text, UNAVAILABLE, G_ASCII_DTOSTR_BUF_SIZE);
    return;
  }
  if (view->session->weight_unit != TM_WEIGHT_SECONDS) {
    g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%.10g", weight);
    return;
  }
  g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, weight >= 5e-9 && weight < 1e-6 ? "%.8f" : "%.6f",
                  weight);
  const char *point = strchr(text, '.');
  if (point && point - text <= FIELD_WIDTH - 3)
    text[FIELD_WIDTH] = '\0';
}

char *tm_printer_total(const TmStackView *view, double weight)
{
  char total[G_ASCII_DTOSTR_BUF_SIZE] = "";
  tm_printer_format_weight(total, view, weight);
  TmWeightUnit unit = view->session->weight_unit;
  return g_strdup_printf("Total %s: %s",
                         unit == TM_WEIGHT_SECONDS ? "time" : TM_WEIGHT_UNIT_IDS[unit], total);
}

/* Truncated, as JRuby's are, but not on account of a rounding error. */
static int percent(double part, double whole)
{
  return whole > 0 ? (int)MIN(100 * part / whole + 1e-9, 9999) : 100;
}

guint tm_graph_block_length(const TmProfileRow *row)
{
  return row->n_callers + 1 + row->n_callees;
}

TmGraphLine tm_graph_line(const TmProfile *profile, guint32 row, guint line)
{
  const TmProfileRow *own = tm_profile_row(profile, row);
  TmGraphLine result = {.row = row, .is_own = line == own->n_callers};
  const TmEdge *edge = NULL;
  if (line < own->n_callers) {
    edge = tm_profile_caller(profile, own, own->n_callers - 1 - line);
    result.row = edge->caller;
  } else if (!result.is_own) {
    edge = tm_profile_callee(profile, own, line - own->n_callers - 1);
    result.row = edge->callee;
  }

  const TmFigures *figures = edge ? &edge->figures : &own->figures;
  result.total_percent = percent(figures->total, profile->total);
  result.self_percent = percent(figures->self, profile->total);
  tm_printer_format_weight(result.total, profile->view, figures->total);
  tm_printer_format_weight(result.self, profile->view, figures->self);
  tm_printer_format_weight(result.children, profile->view, tm_figures_children(figures));
  if (!profile->view->has_calls)
    g_strlcpy(result.calls, UNAVAILABLE, sizeof result.calls);
  else if (edge)
    g_snprintf(result.calls, sizeof result.calls, "%" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT,
               figures->calls, tm_profile_row(profile, edge->callee)->figures.calls);
  else
    g_snprintf(result.calls, sizeof result.calls, "%" G_GUINT64_FORMAT, figures->calls);
  return result;
}

static void format_error(char text[G_ASCII_DTOSTR_BUF_SIZE], const TmStackView *view, double error)
{
  gboolean timed = view->session->weight_unit == TM_WEIGHT_SECONDS;
  tm_printer_format_weight(text, view, timed ? error : round(error));
}

void tm_printer_add_errors(GString *details, const TmStackView *view, const TmFigures *errors)
{
  if (!(tm_sample_size(view) > 0))
    return;
  char total[G_ASCII_DTOSTR_BUF_SIZE] = "", self[G_ASCII_DTOSTR_BUF_SIZE] = "";
  format_error(total, view, errors->total);
  format_error(self, view, errors->self);
  g_string_append_printf(details, "%serror: ±%s total, ±%s self", details->len ? "; " : "", total,
                         self);
  if (tm_allocation_sample_size(view) > 0)
    g_string_append_printf(details, "; allocation error: ±%.0f total, ±%.0f self",
                           errors->total_allocations, errors->self_allocations);
}

char *tm_printer_details(const TmProfile *profile, guint32 row)
{
  const TmMethod *method = tm_profile_method(profile, row);
  const TmFigures *figures = &tm_profile_row(profile, row)->figures;
  GString *details = g_string_new(method->file);
  if (method->file && method->line)
    g_string_append_printf(details, ":%u", method->line);
  if (profile->view->has_allocations)
    g_string_append_printf(details, "%sallocations: %.0f total, %.0f self",
                           details->len ? "; " : "", figures->total_allocations,
                           figures->self_allocations);
  TmFigures errors = tm_figures_errors(profile->view, profile->thread,
                                       tm_profile_row(profile, row)->method, figures);
  tm_printer_add_errors(details, profile->view, &errors);
  return g_string_free(details, FALSE);
}

TmPrintedLine tm_printed_line(const TmLineProfile *profile, guint index)
{
  const TmStackView *view = profile->view;
  const TmLineRow *row = tm_line_row(profile, index);
  const TmMethod *method = tm_session_method(view->session, row->method);
  TmPrintedLine line = {.total_allocations = UNAVAILABLE, .self_allocations = UNAVAILABLE};
  tm_printer_format_weight(line.total, view, row->figures.total);
  tm_printer_format_weight(line.self, view, row->figures.self);
  if (view->has_allocations) {
    g_ascii_formatd(line.total_allocations, sizeof line.total_allocations, "%.0f",
                    row->figures.total_allocations);
    g_ascii_formatd(line.self_allocations, sizeof line.self_allocations, "%.0f",
                    row->figures.self_allocations);
  }
  line.place = row->line      ? g_strdup_printf("%s:%u  %s", method->file, row->line, method->name)
               : method->file ? g_strdup_printf("%s:?  %s", method->file, method->name)
                              : g_strdup(method->name);
  GString *errors = g_string_new(NULL);
  TmFigures margins = tm_figures_errors(view, profile->thread, row->method, &row->figures);
  tm_printer_add_errors(errors, view, &margins);
  line.errors = g_string_free(errors, FALSE);
  return line;
}

void tm_printed_line_clear(TmPrintedLine *line)
{
  g_free(line->place);
  g_free(line->errors);
}
