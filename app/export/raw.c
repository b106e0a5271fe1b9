/* GCs under the keys and units of GC::Profiler.raw_data. What Ruby has no key for goes
 * under one that begins with TIDEMARK_. */
#include "core/hosts.h"
#include "core/json-writer.h"
#include "export/writers.h"

#include <string.h>

typedef enum {
  ABSENT,
  NUMBER,
  BOOLEAN,
  TEXT, /* NULL is nil */
} ValueKind;

typedef struct {
  ValueKind kind;
  double number;
  const char *text;
} Value;

/* Columns 0 to TM_GC_N_FIELDS - 1 are the figures. These follow. */
enum {
  MAJOR_BY = TM_GC_N_FIELDS,
  GC_BY,
  HAVE_FINALIZER,
  IMMEDIATE_SWEEP,
  IS_MARKED,
  MAJOR,
  COMPACTED,
  COLLECTED,
  UNFINISHED,
  PROCESS,
  HOST,
  PID,
  RUBY,
  THREAD,
  TRIGGER,
  N_COLUMNS
};

static const char *const OTHER_KEYS[N_COLUMNS] = {
    [TM_GC_WEAK_REFERENCES] = "weak_references_count",
    [TM_GC_RETAINED_WEAK_REFERENCES] = "retained_weak_references_count",
    [MAJOR_BY] = "major_by",
    [GC_BY] = "gc_by",
    [HAVE_FINALIZER] = "have_finalizer",
    [IMMEDIATE_SWEEP] = "immediate_sweep",
    [IS_MARKED] = "GC_IS_MARKED",
    [MAJOR] = "TIDEMARK_MAJOR",
    [COMPACTED] = "TIDEMARK_COMPACTED",
    [COLLECTED] = "TIDEMARK_COLLECTED",
    [UNFINISHED] = "TIDEMARK_UNFINISHED",
    [PROCESS] = "TIDEMARK_PROCESS",
    [HOST] = "TIDEMARK_HOST",
    [PID] = "TIDEMARK_PID",
    [RUBY] = "TIDEMARK_RUBY",
    [THREAD] = "TIDEMARK_THREAD",
    [TRIGGER] = "TIDEMARK_TRIGGER",
};

typedef struct {
  int id;
  char *key;
} Column;

/* The parts of GC_FLAGS are the keys in lower case. */
static gboolean is_flag(const Column *column)
{
  return g_ascii_islower(column->key[0]);
}

static char *column_key(int id)
{
  if (OTHER_KEYS[id])
    return g_strdup(OTHER_KEYS[id]);
  const TmGcFieldInfo *info = tm_gc_field_info(id);
  if (info->ruby_key)
    return g_strdup(info->ruby_key);
  g_autofree char *capitals = g_ascii_strup(info->id, -1);
  return g_strconcat("TIDEMARK_", capitals, NULL);
}

static Value number(double value)
{
  return (Value){isfinite(value) ? NUMBER : ABSENT, value};
}

static Value answer(TmAnswer value)
{
  return (Value){value == TM_UNKNOWN ? ABSENT : BOOLEAN, value == TM_YES};
}

static Value text(const char *value)
{
  return (Value){value ? TEXT : ABSENT, .text = value};
}

static Value figure(const TmSession *session, guint32 row, TmGcField field)
{
  gboolean is_start = (field == TM_GC_INVOKE_WALL && session->clock == TM_CLOCK_WALL) ||
                      (field == TM_GC_INVOKE_CPU && session->clock == TM_CLOCK_CPU);
  if (is_start && !session->gcs.columns[field])
    return number(tm_gc_table_get(&session->gcs, row, TM_GC_START));
  /* Ruby's CPU-time keys for the phases hold these already. */
  gboolean repeated = session->phases_are_cpu && (field == TM_GC_MARK || field == TM_GC_SWEEP);
  return number(field == TM_GC_START || repeated ? NAN
                                                 : tm_gc_table_get(&session->gcs, row, field));
}

static Value major_reason(const TmGcTable *gcs, const TmGc *gc)
{
  const char *reason = tm_gc_table_cause(gcs, gc->major_by);
  if (gc->major == TM_YES)
    return text(reason);
  return (Value){gc->major == TM_NO ? TEXT : ABSENT};
}

static const char *trigger_name(const TmSession *session, const TmGc *gc)
{
  if (gc->trigger == TM_NONE)
    return NULL;
  const TmNode *innermost = tm_stack_table_node(&session->triggers, gc->trigger);
  return tm_session_method(session, tm_node_method(session, innermost))->name;
}

static Value cell(const TmSession *session, guint32 row, int id)
{
  const TmGc *gc = &session->gcs.rows[row];
  const TmProcess *process = tm_session_process(session, gc->process);
  switch (id) {
  case MAJOR_BY:
    return major_reason(&session->gcs, gc);
  case GC_BY:
    return text(tm_gc_table_cause(&session->gcs, gc->gc_by));
  case HAVE_FINALIZER:
    return answer(gc->have_finalizer);
  case IMMEDIATE_SWEEP:
    return answer(gc->immediate_sweep);
  case IS_MARKED:
    return answer(gc->is_marked);
  case MAJOR:
    return answer(gc->major);
  case COMPACTED:
    return answer(gc->compacted);
  case COLLECTED:
    return answer(gc->collected ? TM_UNKNOWN : TM_NO);
  case UNFINISHED:
    return answer(gc->unfinished ? TM_YES : TM_UNKNOWN);
  case PROCESS:
    return number(gc->process);
  case HOST:
    return text(tm_session_is_merged(session) ? tm_process_host(session, gc->process)->name : NULL);
  case PID:
    return number(process->pid ? (double)process->pid : NAN);
  case RUBY:
    return text(process->ruby);
  case THREAD:
    return text(gc->thread == TM_NONE ? NULL : tm_session_thread(session, gc->thread)->name);
  case TRIGGER:
    return text(trigger_name(session, gc));
  default:
    return figure(session, row, id);
  }
}

static gint compare_processes(gconstpointer a, gconstpointer b, gpointer gcs)
{
  guint32 left = ((const TmGc *)gcs)[*(const guint32 *)a].process;
  guint32 right = ((const TmGc *)gcs)[*(const guint32 *)b].process;
  return (left > right) - (left < right);
}

/* Each process's records stay together, as they are in Ruby's own. */
static GArray *select_rows(const TmExport *request)
{
  GArray *rows = tm_scope_select(&request->scope, request->session);
  if (request->session->processes->len > 1)
    g_array_sort_with_data(rows, compare_processes, request->session->gcs.rows);
  return rows;
}

static void clear_column(gpointer column)
{
  g_free(((Column *)column)->key);
}

/* Those that have a value in some row. TIDEMARK_MAJOR tells a reader what an empty major_by means,
 * and GC_TIME what a file of no rows is. */
static GArray *select_columns(const TmSession *session, const GArray *rows)
{
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
  g_array_set_clear_func(columns, clear_column);
  for (int id = 0; id < N_COLUMNS; id++) {
    gboolean used = id == MAJOR || (rows->len == 0 && id == TM_GC_CPU);
    for (guint i = 0; i < rows->len && !used; i++)
      used = cell(session, g_array_index(rows, guint32, i), id).kind != ABSENT;
    if (used)
      g_array_append_vals(columns, &(Column){id, column_key(id)}, 1);
  }
  return columns;
}

static void write_json_value(TmJson *json, const char *key, Value value)
{
  if (value.kind == NUMBER)
    tm_json_number(json, key, value.number);
  else if (value.kind == BOOLEAN)
    tm_json_boolean(json, key, value.number != 0);
  else
    tm_json_string(json, key, value.text);
}

static void write_json_record(FILE *stream, const TmSession *session, guint32 row,
                              const GArray *columns)
{
  g_autoptr(TmJson) json = tm_json_new(stream, FALSE);
  tm_json_begin_object(json, NULL);
  for (int flags = TRUE; flags >= FALSE; flags--) {
    gboolean nested = FALSE;
    for (guint i = 0; i < columns->len; i++) {
      const Column *column = &g_array_index(columns, Column, i);
      Value value = is_flag(column) == flags ? cell(session, row, column->id) : (Value){ABSENT};
      if (value.kind == ABSENT)
        continue;
      if (flags && !nested)
        tm_json_begin_object(json, "GC_FLAGS");
      nested = flags;
      write_json_value(json, column->key, value);
    }
    if (nested)
      tm_json_end_object(json);
  }
  tm_json_end_object(json);
}

gboolean tm_write_raw_json(const TmExportJob *job, GError **error)
{
  g_autoptr(GArray) rows = select_rows(job->request);
  g_autoptr(GArray) columns = select_columns(job->request->session, rows);
  fputc('[', job->stream);
  for (guint i = 0; i < rows->len; i++) {
    fputs(i ? ",\n" : "\n", job->stream);
    write_json_record(job->stream, job->request->session, g_array_index(rows, guint32, i), columns);
    if (!tm_export_step(job, i, rows->len, error))
      return FALSE;
  }
  fputs(rows->len ? "\n]\n" : "]\n", job->stream);
  return TRUE;
}

/* Spreadsheets take a cell for a formula even in quotes, but not after an apostrophe. */
static void write_csv_text(FILE *stream, const char *value)
{
  const char *first = value + strspn(value, " ");
  fputs(*first && strchr("=+-@\t\r\n", *first) ? "\"'" : "\"", stream);
  for (const char *at = value; *at; at++) {
    if (*at == '"')
      fputc('"', stream);
    fputc(*at, stream);
  }
  fputc('"', stream);
}

static void write_csv_value(FILE *stream, Value value)
{
  if (value.kind == NUMBER)
    fputs(tm_exact_number((char[G_ASCII_DTOSTR_BUF_SIZE]){0}, value.number), stream);
  else if (value.kind == BOOLEAN)
    fputs(value.number != 0 ? "true" : "false", stream);
  else if (value.text)
    write_csv_text(stream, value.text);
}

gboolean tm_write_raw_csv(const TmExportJob *job, GError **error)
{
  const TmSession *session = job->request->session;
  g_autoptr(GArray) rows = select_rows(job->request);
  g_autoptr(GArray) columns = select_columns(session, rows);
  for (guint i = 0; i < columns->len; i++)
    fprintf(job->stream, "%s%c", g_array_index(columns, Column, i).key,
            i + 1 < columns->len ? ',' : '\n');
  for (guint row = 0; row < rows->len; row++) {
    for (guint i = 0; i < columns->len; i++) {
      write_csv_value(job->stream, cell(session, g_array_index(rows, guint32, row),
                                        g_array_index(columns, Column, i).id));
      fputc(i + 1 < columns->len ? ',' : '\n', job->stream);
    }
    if (!tm_export_step(job, row, rows->len, error))
      return FALSE;
  }
  return TRUE;
}
