#include "analysis/gc-columns.h"

#include "analysis/gc-wording.h"

#include <glib/gi18n.h>

static const char *const TITLES[] = {
    N_("Kind"),     N_("Cause"),     N_("Major Cause"),     N_("Stalls"),
    N_("Process"),  N_("Thread"),    N_("Started In"),      N_("Collected"),
    N_("Finished"), N_("Compacted"), N_("Immediate Sweep"), N_("Finalizers"),
    N_("Marked"),
};
G_STATIC_ASSERT(G_N_ELEMENTS(TITLES) == TM_N_COLUMNS - TM_GC_N_FIELDS);

/* Every other column follows in the order of its number. */
static const int LEADING[] = {
    TM_GC_NUMBER,    TM_COLUMN_PROCESS,     TM_GC_START,
    TM_COLUMN_KIND,  TM_GC_PAUSE,           TM_GC_WALL,
    TM_GC_MARK,      TM_GC_SWEEP,           TM_GC_COMPACT,
    TM_GC_CPU,       TM_COLUMN_STALLS,      TM_GC_LONGEST_STALL,
    TM_COLUMN_CAUSE, TM_COLUMN_MAJOR_CAUSE, TM_COLUMN_TRIGGER,
};

static double unless(guint32 missing, guint32 value)
{
  return value == missing ? NAN : (double)value;
}

/* The innermost method of the program's own: Class#new would tell nothing. */
static guint32 starting_method(const TmSession *session, guint32 node)
{
  for (; node != TM_NONE; node = tm_stack_table_node(&session->triggers, node)->parent) {
    guint32 method = tm_node_method(session, tm_stack_table_node(&session->triggers, node));
    const char *file = tm_session_method(session, method)->file;
    if (file && !g_str_has_prefix(file, "<internal:"))
      return method;
  }
  return TM_NONE;
}

/* A figure, or for text the index of what it names; NAN where there is none. */
static double cell_value(const TmSession *session, int column, guint32 row)
{
  const TmGc *gc = &session->gcs.rows[row];
  switch (column) {
  case TM_COLUMN_KIND:
    return unless(TM_UNKNOWN, gc->major);
  case TM_COLUMN_CAUSE:
    return unless(0, gc->gc_by);
  case TM_COLUMN_MAJOR_CAUSE:
    return unless(0, gc->major_by);
  case TM_COLUMN_STALLS:
    return unless(0, gc->n_stalls);
  case TM_COLUMN_PROCESS:
    return gc->process;
  case TM_COLUMN_THREAD:
    return unless(TM_NONE, gc->thread);
  case TM_COLUMN_TRIGGER:
    return unless(TM_NONE, starting_method(session, gc->trigger));
  case TM_COLUMN_COLLECTED:
    return gc->collected ? TM_YES : TM_NO;
  case TM_COLUMN_FINISHED:
    return gc->unfinished ? TM_NO : TM_YES;
  case TM_COLUMN_COMPACTED:
    return unless(TM_UNKNOWN, gc->compacted);
  case TM_COLUMN_IMMEDIATE_SWEEP:
    return unless(TM_UNKNOWN, gc->immediate_sweep);
  case TM_COLUMN_FINALIZERS:
    return unless(TM_UNKNOWN, gc->have_finalizer);
  case TM_COLUMN_MARKED:
    return unless(TM_UNKNOWN, gc->is_marked);
  default:
    return tm_gc_table_get(&session->gcs, row, column);
  }
}

static gboolean tells_something(const TmSession *session, int column)
{
  if (column == TM_GC_START && session->clock == TM_CLOCK_ORDER)
    return FALSE;
  if (column < TM_GC_N_FIELDS)
    return session->gcs.columns[column] != NULL;
  if (column == TM_COLUMN_PROCESS)
    return session->processes->len > 1;
  gboolean usually_yes = column == TM_COLUMN_COLLECTED || column == TM_COLUMN_FINISHED;
  for (guint32 row = 0; row < session->gcs.length; row++) {
    double value = cell_value(session, column, row);
    if (usually_yes ? value == TM_NO : !isnan(value))
      return TRUE;
  }
  return FALSE;
}

GArray *tm_columns_of(const TmSession *session)
{
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(int));
  gboolean seen[TM_N_COLUMNS] = {FALSE};
  int n_leading = G_N_ELEMENTS(LEADING);
  for (int i = 0; i < n_leading + TM_N_COLUMNS; i++) {
    int column = i < n_leading ? LEADING[i] : i - n_leading;
    if (!seen[column] && tells_something(session, column))
      g_array_append_val(columns, column);
    seen[column] = TRUE;
  }
  return columns;
}

const char *tm_column_title(const TmSession *session, int column)
{
  return column < TM_GC_N_FIELDS ? tm_field_label(session, column)
                                 : _(TITLES[column - TM_GC_N_FIELDS]);
}

gboolean tm_column_is_numeric(int column)
{
  return column < TM_GC_N_FIELDS || column == TM_COLUMN_STALLS;
}

/* For the columns that sort by name; NULL for the others. */
static const char *name_at(const TmSession *session, int column, double value)
{
  if (column == TM_COLUMN_CAUSE || column == TM_COLUMN_MAJOR_CAUSE)
    return tm_gc_table_cause(&session->gcs, (guint16)value);
  if (column == TM_COLUMN_THREAD)
    return tm_session_thread(session, (guint32)value)->name;
  return column == TM_COLUMN_TRIGGER ? tm_session_method(session, (guint32)value)->name : NULL;
}

char *tm_column_text(const TmSession *session, int column, guint32 row)
{
  double value = cell_value(session, column, row);
  if (isnan(value))
    return NULL;
  if (column == TM_GC_NUMBER || column == TM_GC_SEQUENCE) /* ids are not grouped */
    return g_strdup_printf("%.0f", value);
  if (tm_column_is_numeric(column))
    return tm_format_value(value, column < TM_GC_N_FIELDS ? tm_gc_field_info(column)->unit
                                                          : TM_UNIT_COUNT);
  if (column == TM_COLUMN_PROCESS)
    return tm_process_name(session, (guint32)value);
  if (column == TM_COLUMN_KIND)
    return g_strdup(tm_gc_kind(&session->gcs.rows[row]));
  const char *name = name_at(session, column, value);
  return g_strdup(name ? name : value == TM_YES ? _("Yes") : _("No"));
}

typedef struct {
  const TmSession *session;
  int column;
  int direction;
} Order;

static gint compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
  const Order *order = data;
  double left = cell_value(order->session, order->column, *(const guint32 *)a);
  double right = cell_value(order->session, order->column, *(const guint32 *)b);
  if (isnan(left) || isnan(right) || left == right)
    return !!isnan(left) - !!isnan(right);
  const char *name = name_at(order->session, order->column, left);
  if (name)
    return order->direction *
           g_ascii_strcasecmp(name, name_at(order->session, order->column, right));
  return left < right ? -order->direction : order->direction;
}

void tm_column_sort(const TmSession *session, int column, gboolean descending, GArray *rows)
{
  Order order = {session, column, descending ? -1 : 1};
  g_array_sort_with_data(rows, compare_rows, &order);
}
