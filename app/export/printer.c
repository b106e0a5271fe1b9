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

static gboolean print_body(const TmPrinter *printer, const TmExportJob *job,
                           const TmViewThread *thread, guint number, GError **error)
{
  TmProgress unwatched = tm_export_substep(job);
  g_autoptr(TmProfile) profile = tm_profile_new_from_view(job->view, thread, &unwatched, error);
  if (!profile)
    return FALSE;
  g_autofree char *title = thread ? tm_session_thread_label(job->view->session, thread->thread)
                                  : g_strdup("all threads");
  g_autoptr(GArray) rows = order_rows(printer, profile, job->request->order);
  g_autofree bool *is_printed = g_new0(bool, profile->rows->len);
  TmBody body = {profile, title, number, rows, is_printed};
  if (job->request->limit > 0 && rows->len > job->request->limit)
    body.n_left_out = rows->len - job->request->limit;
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
  if (job->request->order == TM_REPORT_BY_ALLOCATIONS && !job->view->has_allocations) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                        job->view->session->has_allocations
                            ? _("Cannot sort by allocations: this file’s have no timestamps, so "
                                "a range has none.")
                            : _("Cannot sort by allocations: none were recorded. Record with "
                                "--allocations."));
    return FALSE;
  }
  char *note = tm_describe_sampling_error(job->view, tm_export_format_plainly);
  if (note)
    g_ptr_array_add(job->notes, note);
  if (printer->header && !printer->header(job, error))
    return FALSE;
  for (guint i = 0; i < count_bodies(job); i++) {
    const TmViewThread *thread =
        job->request->merge_threads ? NULL : tm_stack_view_thread(job->view, i);
    if (!print_body(printer, job, thread, i, error))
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
static void format_weight(char text[G_ASCII_DTOSTR_BUF_SIZE], const TmProfile *profile,
                          double weight)
{
  if (isnan(weight)) {
    g_strlcpy(text, UNAVAILABLE, G_ASCII_DTOSTR_BUF_SIZE);
    return;
  }
  if (profile->view->session->weight_unit != TM_WEIGHT_SECONDS) {
    g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%.10g", weight);
    return;
  }
  g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, weight >= 5e-9 && weight < 1e-6 ? "%.8f" : "%.6f",
                  weight);
  const char *point = strchr(text, '.');
  if (point && point - text <= FIELD_WIDTH - 3)
    text[FIELD_WIDTH] = '\0';
}

char *tm_printer_total(const TmProfile *profile)
{
  char total[G_ASCII_DTOSTR_BUF_SIZE] = "";
  format_weight(total, profile, profile->total);
  TmWeightUnit unit = profile->view->session->weight_unit;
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
  format_weight(result.total, profile, figures->total);
  format_weight(result.self, profile, figures->self);
  format_weight(result.children, profile, tm_figures_children(figures));
  if (!profile->view->has_calls)
    g_strlcpy(result.calls, UNAVAILABLE, sizeof result.calls);
  else if (edge)
    g_snprintf(result.calls, sizeof result.calls, "%" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT,
               figures->calls, tm_profile_row(profile, edge->callee)->figures.calls);
  else
    g_snprintf(result.calls, sizeof result.calls, "%" G_GUINT64_FORMAT, figures->calls);
  return result;
}

static void format_error(char text[G_ASCII_DTOSTR_BUF_SIZE], const TmProfile *profile, double error)
{
  gboolean timed = profile->view->session->weight_unit == TM_WEIGHT_SECONDS;
  format_weight(text, profile, timed ? error : round(error));
}

static void add_errors(GString *details, const TmProfile *profile, const TmProfileRow *row)
{
  char total[G_ASCII_DTOSTR_BUF_SIZE] = "", self[G_ASCII_DTOSTR_BUF_SIZE] = "";
  format_error(total, profile, tm_time_error(profile, row->method, row->figures.total));
  format_error(self, profile, tm_time_error(profile, row->method, row->figures.self));
  g_string_append_printf(details, "%serror: ±%s total, ±%s self", details->len ? "; " : "", total,
                         self);
  if (tm_allocation_sample_size(profile->view) > 0)
    g_string_append_printf(details, "; allocation error: ±%.0f total, ±%.0f self",
                           tm_allocation_error(profile, row->figures.total_allocations),
                           tm_allocation_error(profile, row->figures.self_allocations));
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
  if (tm_sample_size(profile->view) > 0)
    add_errors(details, profile, tm_profile_row(profile, row));
  return g_string_free(details, FALSE);
}
