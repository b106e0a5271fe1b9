/* Callgrind's format, version 1, for KCachegrind and callgrind_annotate. Threads are merged. */
#include "config.h"

#include "analysis/profile/profile.h"
#include "core/method-name.h"
#include "export/stacks.h"
#include "export/writers.h"

#include <glib/gi18n.h>

typedef struct {
  FILE *stream;
  const TmProfile *profile;
  GHashTable *files, *functions; /* name to number */
} Writer;

/* Every name has a number, which also keeps one like "(1) x" from being read as a number. */
static void write_name(FILE *stream, const char *key, GHashTable *numbers, const char *name)
{
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
  if (number) {
    fprintf(stream, "%s=(%u)\n", key, number);
    return;
  }
  number = g_hash_table_size(numbers) + 1;
  g_hash_table_insert(numbers, (gpointer)name, GUINT_TO_POINTER(number));
  g_autofree char *printable = tm_printable_text(*name ? name : "???");
  fprintf(stream, "%s=(%u) %s\n", key, number, printable);
}

static const char *file_of(const TmMethod *method)
{
  return method->file ? method->file : "???";
}

static void write_costs(Writer *writer, double weight, double allocations)
{
  const TmStackView *view = writer->profile->view;
  fprintf(writer->stream, " %" G_GUINT64_FORMAT, tm_whole_weight(view->session, weight, 1e9));
  if (view->has_allocations)
    fprintf(writer->stream, " %" G_GUINT64_FORMAT, tm_whole_number(allocations));
  fputc('\n', writer->stream);
}

static void write_function(Writer *writer, guint32 index)
{
  const TmProfile *profile = writer->profile;
  const TmProfileRow *row = tm_profile_row(profile, index);
  const TmMethod *method = tm_profile_method(profile, index);
  fputc('\n', writer->stream);
  write_name(writer->stream, "fl", writer->files, file_of(method));
  write_name(writer->stream, "fn", writer->functions, method->name);
  fprintf(writer->stream, "%u", method->line);
  write_costs(writer, row->figures.self, row->figures.self_allocations);

  for (guint i = 0; i < row->n_callees; i++) {
    const TmEdge *edge = tm_profile_callee(profile, row, i);
    const TmMethod *callee = tm_profile_method(profile, edge->callee);
    if (!g_str_equal(file_of(callee), file_of(method)))
      write_name(writer->stream, "cfi", writer->files, file_of(callee));
    write_name(writer->stream, "cfn", writer->functions, callee->name);
    /* After a count of 0, callgrind_annotate would add the cost to the caller's own. */
    fprintf(writer->stream, "calls=%" G_GUINT64_FORMAT " %u\n%u", MAX(edge->figures.calls, 1),
            callee->line, method->line);
    write_costs(writer, edge->figures.total, edge->figures.total_allocations);
  }
}

static void write_header(Writer *writer)
{
  const TmStackView *view = writer->profile->view;
  const char *const events[] = {"Nanoseconds", "Samples", "Bytes"};
  g_autofree char *title = tm_export_title(view->session);
  g_autofree char *command = tm_printable_text(title);
  fprintf(writer->stream, "# callgrind format\nversion: 1\ncreator: tidemark-%s\ncmd: %s\n",
          TM_VERSION, command);
  if (!view->has_calls)
    fputs("desc: Calls: unavailable in a sampled profile; each is written as 1\n", writer->stream);
  fprintf(writer->stream,
          "positions: line\nevents: %s%s\nsummary:", events[view->session->weight_unit],
          view->has_allocations ? " Allocations" : "");
  write_costs(writer, writer->profile->total, writer->profile->total_allocations);
}

gboolean tm_write_callgrind(const TmExportJob *job, GError **error)
{
  TmProgress unwatched = tm_export_substep(job);
  g_autoptr(TmProfile) profile = tm_profile_new_from_view(job->view, NULL, &unwatched, error);
  if (!profile)
    return FALSE;
  if (!job->view->has_calls)
    g_ptr_array_add(job->notes, g_strdup(_("A sampled profile has no call counts. The format "
                                           "requires them, so each is written as 1.")));
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
  Writer writer = {job->stream, profile, files, functions};
  write_header(&writer);
  for (guint32 row = 0; row < profile->rows->len; row++) {
    write_function(&writer, row);
    if (!tm_export_step(job, row, profile->rows->len, error))
      return FALSE;
  }
  return TRUE;
}
