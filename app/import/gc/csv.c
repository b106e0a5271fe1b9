#include "import/gc/csv.h"

#include "import/gc/csv-cells.h"
#include "import/gc/key-value.h"

#include <string.h>

#define SEPARATORS ",;\t| "
#define MAX_LINE 16384 /* a longer line is no header or row of raw_data */
#define MAX_PREFIX_WORDS 16

typedef struct {
  char separator;
  GArray *columns; /* TmCsvColumn, from the first that is known to the line's last */
  guint n_cells;
  guint64 keys;
  gboolean prefixed; /* the first title shares its cell with a line prefix */
} Header;

typedef struct {
  TmGcImport *import;
  TmGcNotes *notes;
  TmGcBatch batch;
  Header header;      /* `columns` is NULL until there is one */
  guint64 last_keys;  /* of the last row */
  gsize shortest_end; /* the length of the shortest last cell so far */
  GString *copy;
  GPtrArray *cells;
} Reader;

static gpointer start(TmGcImport *import)
{
  Reader *reader = g_new0(Reader, 1);
  reader->import = import;
  reader->notes = tm_gc_import_notes(import);
  reader->copy = g_string_new(NULL);
  reader->cells = g_ptr_array_new();
  return reader;
}

static void clear_header(Header *header)
{
  g_clear_pointer(&header->columns, g_array_unref);
}

static void free_reader(gpointer data)
{
  Reader *reader = data;
  clear_header(&reader->header);
  g_string_free(reader->copy, TRUE);
  g_ptr_array_unref(reader->cells);
  g_free(reader);
}

static void split(Reader *reader, const TmTextLine *line, char separator)
{
  g_string_assign(reader->copy, line->text);
  tm_csv_split(reader->copy->str, separator, reader->cells);
}

/* The first title may share its cell with a line prefix. */
static TmCsvColumn read_first_title(const char *cell)
{
  TmCsvColumn column = {TM_NO_KEY};
  const char *at = cell + strlen(cell);
  for (int words = 0; at >= cell && words < MAX_PREFIX_WORDS; at--) {
    if (at > cell && !strchr(" \t:\"", at[-1]))
      continue;
    TmCsvColumn longer = tm_csv_read_title(at);
    column = longer.key == TM_NO_KEY ? column : longer;
    words++;
    if (at == cell)
      break;
  }
  return column;
}

static Header read_titles(Reader *reader, const TmTextLine *line, char separator)
{
  split(reader, line, separator);
  Header header = {separator, g_array_new(FALSE, FALSE, sizeof(TmCsvColumn)), reader->cells->len};
  for (guint i = 0; i < reader->cells->len; i++) {
    const char *cell = reader->cells->pdata[i];
    TmCsvColumn column = header.keys ? tm_csv_read_title(cell) : read_first_title(cell);
    if (!header.keys)
      header.prefixed = column.key != tm_csv_read_title(cell).key;
    if (column.key != TM_NO_KEY && (header.keys & TM_KEY_BIT(column.key)))
      column = tm_csv_column(TM_NO_KEY, 1);
    if (column.key != TM_NO_KEY)
      header.keys |= TM_KEY_BIT(column.key);
    if (header.keys)
      g_array_append_val(header.columns, column);
  }
  return header;
}

/* Tables of GC.stat and of requests have a gc_time too, in other units. */
static gboolean is_raw_data(const Header *header, const TmTextLine *line)
{
  guint64 others = header->keys & ~(TM_KEY_BIT(TM_GC_OLD_OBJECTS) | TM_KEY_BIT(TM_KEY_PID));
  if (!(header->keys & TM_COST_KEYS))
    return FALSE;
  if (__builtin_popcountll(others) > 1)
    return header->separator != ' ' ||
           header->columns->len == (guint)__builtin_popcountll(header->keys);
  return header->separator != ' ' && strstr(line->text, "GC_TIME") &&
         !strpbrk(line->text, "[{(=") && (header->n_cells > 1 || !strchr(line->text, ' '));
}

/* A quick test, since every line of a log comes this way. */
static gboolean may_be_header(const char *text)
{
  for (const char *at = text; (at = strpbrk(at, "Gg")); at++) {
    const char *name = at[1] == 'C' || at[1] == 'c' ? at + 2 + strspn(at + 2, "_ -.") : "";
    if (g_ascii_strncasecmp(name, "time", 4) == 0 && !strchr("=:", name[4] ? name[4] : ' '))
      return TRUE;
    if (g_ascii_strncasecmp(name, "wall", 4) == 0 || g_ascii_strncasecmp(name, "pause", 5) == 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean read_header(Reader *reader, const TmTextLine *line)
{
  if (!may_be_header(line->text))
    return FALSE;
  Header best = {0};
  for (const char *separator = SEPARATORS; *separator; separator++) {
    if (*separator != ',' && !strchr(line->text, *separator))
      continue;
    Header header = read_titles(reader, line, *separator);
    if (is_raw_data(&header, line) &&
        __builtin_popcountll(header.keys) > __builtin_popcountll(best.keys)) {
      clear_header(&best);
      best = header;
    } else {
      clear_header(&header);
    }
  }
  if (!best.columns)
    return FALSE;
  clear_header(&reader->header);
  reader->header = best;
  reader->shortest_end = G_MAXSIZE;
  reader->batch = (TmGcBatch){0};
  return TRUE;
}

static void read_cell(const Header *header, const TmCsvColumn *column, const char *cell,
                      TmGcRecord *record)
{
  double number = 0;
  /* In Tidemark's own export an empty cell is unknown; in Ruby's it is nil. */
  gboolean unknown = !*cell && (header->keys & TM_KEY_BIT(TM_KEY_MAJOR));
  if (column->key == TM_NO_KEY || unknown)
    return;
  if (column->key == TM_KEY_FLAGS) {
    tm_read_pairs(cell, record);
  } else if (column->key < TM_KEY_MAJOR_BY && tm_csv_read_number(cell, column->whole, &number)) {
    tm_gc_record_set(record, column->key, number * column->scale);
  } else {
    cell += *cell == ':';
    tm_gc_record_set_word(record, column->key, cell, strcspn(cell, "\""));
  }
}

/* A minor GC has no reason, and a prefix's last word must not pass for one. */
static const char *find_major_reason(const char *cell)
{
  static const char *const REASONS[] = {"nofree",    "oldgen", "shady", "force",
                                        "oldmalloc", "rescan", "stress"};
  g_autofree char *lower = g_ascii_strdown(cell, -1);
  for (gsize i = 0; i < G_N_ELEMENTS(REASONS); i++)
    if (g_str_has_suffix(lower, REASONS[i]))
      return REASONS[i];
  return "";
}

/* What is left of a cell without the line prefix that it may share. */
static const char *drop_prefix(const Header *header, const TmCsvColumn *column, const char *cell)
{
  double number = 0;
  if (column->key == TM_KEY_MAJOR_BY && header->prefixed)
    return find_major_reason(cell);
  if (column->key == TM_KEY_FLAGS || tm_csv_read_number(cell, column->whole, &number))
    return cell;
  const char *value = cell + strlen(cell);
  while (value > cell && !strchr(" \t:\"", value[-1]))
    value--;
  /* An empty value leaves the prefix's own last word, such as "web.1]:" or "#". */
  return *value && !g_ascii_isalnum(value[strlen(value) - 1]) ? "" : value;
}

/* Cells are counted from the right, since a line prefix may hold separators. */
static guint read_cells(const Reader *reader, TmGcRecord *record)
{
  const GArray *columns = reader->header.columns;
  char **cells = (char **)reader->cells->pdata + reader->cells->len - columns->len;
  for (guint i = 0; i < columns->len; i++) {
    const TmCsvColumn *column = &g_array_index(columns, TmCsvColumn, i);
    read_cell(&reader->header, column,
              i ? cells[i] : drop_prefix(&reader->header, column, cells[i]), record);
  }
  return __builtin_popcountll(record->known);
}

static guint count_numbers(const GPtrArray *cells)
{
  guint count = 0;
  double number = 0;
  for (guint i = 0; i < cells->len; i++)
    count += tm_csv_read_number(cells->pdata[i], FALSE, &number);
  return count;
}

/* By its whole first word, so that a host named "max-1" or "summit" keeps its rows. */
/* A spreadsheet's row of totals has a label, or lacks the time at which it ran. */
static gboolean is_summary(const Reader *reader, const TmGcRecord *record)
{
  guint64 times = TM_KEY_BIT(TM_GC_INVOKE_CPU) | TM_KEY_BIT(TM_GC_INVOKE_WALL);
  if (!reader->header.prefixed && tm_csv_is_summary_label(reader->cells->pdata[0]))
    return TRUE;
  return (reader->header.keys & times) && !(record->known & times) && !record->damaged &&
         !tm_gc_record_has(record, TM_KEY_PROCESS);
}

/* In a row that is short of cells or has stray ones, values land in the wrong columns. */
static gboolean is_shifted(const Reader *reader, const TmGcRecord *record)
{
  const Header *header = &reader->header;
  if (reader->cells->len == header->n_cells)
    return FALSE;
  for (guint i = 0; i < header->columns->len; i++) {
    const TmCsvColumn *column = &g_array_index(header->columns, TmCsvColumn, i);
    double value = column->whole ? tm_gc_record_get(record, column->key) : 0;
    if (value > floor(value))
      return TRUE;
  }
  guint first = reader->cells->len - header->columns->len;
  double number = 0;
  gboolean has_leading_columns = header->n_cells > header->columns->len;
  return first > 0 && !has_leading_columns &&
         (tm_csv_read_number(reader->cells->pdata[first - 1], FALSE, &number) ||
          !*(char *)reader->cells->pdata[reader->cells->len - 1]);
}

static void drop_extra_empty_cells(Reader *reader)
{
  GPtrArray *cells = reader->cells;
  while (cells->len > reader->header.n_cells && !*(char *)cells->pdata[cells->len - 1] &&
         !strchr(cells->pdata[1], ' '))
    g_ptr_array_set_size(cells, (gint)cells->len - 1);
}

/* A log's sentences and hashes hold commas and numbers too, but end in words or a bracket. */
static gboolean may_start_value(const char *cell)
{
  return !strpbrk(cell, " ]})") || !cell[strspn(cell, "0123456789 .,")];
}

/* Whether the input ends with what can be the first cells of a row. */
static gboolean is_cut_early(const Reader *reader, const TmTextLine *line)
{
  const char *text = line->text;
  const char *last_cell = reader->cells->pdata[reader->cells->len - 1];
  return line->last && reader->last_keys &&
         (strstr(text, "\"{") || (count_numbers(reader->cells) > 0 && may_start_value(last_cell)) ||
          (!strchr(text, ' ') &&
           (g_ascii_isalnum(*text) || *text == '"' || *text == reader->header.separator)));
}

/* Only a last cell that is true or false shows whether it is whole. */
static gboolean is_cut_late(const Reader *reader, const TmTextLine *line, const TmGcRecord *record)
{
  const GArray *columns = reader->header.columns;
  int key = g_array_index(columns, TmCsvColumn, columns->len - 1).key;
  return line->last && key == TM_KEY_IS_MARKED &&
         (reader->last_keys & ~record->known & TM_KEY_BIT(key));
}

/* A file may lack its last line end and be whole, so a short last value only raises a doubt. */
static void check_last_cell(Reader *reader, const TmTextLine *line)
{
  const GArray *columns = reader->header.columns;
  int key = g_array_index(columns, TmCsvColumn, columns->len - 1).key;
  gsize length = strlen(reader->cells->pdata[reader->cells->len - 1]);
  if (line->last && key != TM_NO_KEY && key != TM_KEY_IS_MARKED && reader->batch.length > 0 &&
      length < reader->shortest_end)
    reader->notes->doubtful_line = line->number;
  reader->shortest_end = MIN(reader->shortest_end, length);
}

/* Spreadsheets may give the units in a row of their own, under the titles. */
static gboolean read_units(Reader *reader)
{
  GArray *columns = reader->header.columns;
  if (reader->batch.length > 0 || reader->cells->len != reader->header.n_cells)
    return FALSE;
  char **cells = (char **)reader->cells->pdata + reader->cells->len - columns->len;
  gboolean found = FALSE;
  for (guint i = 0; i < columns->len; i++) {
    TmCsvColumn *column = &g_array_index(columns, TmCsvColumn, i);
    double scale = column->key == TM_NO_KEY ? 0 : tm_csv_read_unit(cells[i]);
    if (scale > 0)
      *column = tm_csv_column(column->key, scale);
    found |= scale > 0;
  }
  return found;
}

static TmLineResult read_row(Reader *reader, const TmTextLine *line, GError **error)
{
  split(reader, line, reader->header.separator);
  drop_extra_empty_cells(reader);
  guint n_columns = reader->header.columns->len;
  if (reader->cells->len < n_columns) {
    gboolean is_part = count_numbers(reader->cells) >= 2 || is_cut_early(reader, line);
    if (is_part)
      tm_tally(&reader->notes->cut_records, line->number);
    return is_part ? TM_LINE_TAKEN : TM_LINE_PASSED;
  }

  if (read_units(reader))
    return TM_LINE_TAKEN;

  TmGcRecord record = {0};
  guint n_values = read_cells(reader, &record);
  /* GC_FLAGS that was written without quotes has fallen into several cells. */
  if (reader->cells->len > reader->header.n_cells &&
      (reader->header.keys & TM_KEY_BIT(TM_KEY_FLAGS)))
    tm_read_pairs(line->text + strcspn(line->text, "{"), &record);
  if (is_summary(reader, &record))
    return TM_LINE_PASSED;
  if (n_values > 1 && is_cut_late(reader, line, &record)) {
    tm_tally(&reader->notes->cut_records, line->number);
    return TM_LINE_TAKEN;
  }
  if (record.damaged || !(record.known & TM_COST_KEYS) || is_shifted(reader, &record)) {
    if (n_values < 2 || count_numbers(reader->cells) == 0)
      return TM_LINE_PASSED;
    tm_tally(line->last && reader->cells->len < reader->header.n_cells
                 ? &reader->notes->cut_records
                 : &reader->notes->damaged_records,
             line->number);
    return TM_LINE_TAKEN;
  }
  check_last_cell(reader, line);
  reader->last_keys = record.known;
  return tm_gc_import_add(reader->import, TM_SOURCE_CSV, &reader->batch, &record, error)
             ? TM_LINE_TAKEN
             : TM_LINE_FAILED;
}

static TmLineResult read_line(gpointer data, const TmTextLine *line, GError **error)
{
  Reader *reader = data;
  if (line->length > MAX_LINE)
    return TM_LINE_PASSED;
  TmLineResult result = reader->header.columns ? read_row(reader, line, error) : TM_LINE_PASSED;
  return result == TM_LINE_PASSED && read_header(reader, line) ? TM_LINE_TAKEN : result;
}

const TmLineParser tm_csv_parser = {start, read_line, NULL, free_reader};
