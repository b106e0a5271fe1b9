#include "import/gc/report.h"

#include "import/gc/report-detail.h"
#include "import/gc/words.h"

#include <string.h>

#define ROW_SHAPE "idiiid"
#define ROW_WORDS 6
#define TIME_DECIMALS 20 /* as Ruby prints GC Time(ms); fewer mean a cut, or tidying by hand */
#define INVOKE_DECIMALS 3

/* The reports of several workers can be interleaved in one log. */
#define MAX_OPEN_TABLES 32
#define PREFIX_SIZE 64

typedef struct {
  double index;
  guint32 row;
} Place;

typedef struct {
  TmGcBatch batch;
  GArray *places; /* Place, by index */
  double last_time;
  gboolean tidied;
  char prefix[PREFIX_SIZE]; /* of its last row's line, reversed */
} Table;

typedef struct {
  TmGcImport *import;
  TmGcNotes *notes;
  GArray *words;
  GQueue tables;   /* Table, the most recently used first */
  gboolean titled; /* a title line is waiting for its first row */
  TmDetailColumns detail;
  GString *part;     /* of a row at the end of the last line, which the next may complete */
  guint64 part_line; /* 0 if the part is too short to be sure of */
  gboolean part_is_last;
} Reader;

/* A row of the main table. */
typedef struct {
  const TmWord *words;
  double index, time;
  char prefix[PREFIX_SIZE];
} Row;

static gpointer start(TmGcImport *import)
{
  Reader *reader = g_new0(Reader, 1);
  reader->import = import;
  reader->notes = tm_gc_import_notes(import);
  reader->words = g_array_new(FALSE, FALSE, sizeof(TmWord));
  reader->part = g_string_new(NULL);
  return reader;
}

static void free_table(gpointer data)
{
  Table *table = data;
  g_array_unref(table->places);
  g_free(table);
}

static void free_reader(gpointer data)
{
  Reader *reader = data;
  g_queue_clear_full(&reader->tables, free_table);
  g_array_unref(reader->words);
  g_string_free(reader->part, TRUE);
  g_free(reader);
}

static double next_index(const Table *table)
{
  return table && table->places->len
             ? g_array_index(table->places, Place, table->places->len - 1).index + 1
             : 1;
}

static Row describe_row(const TmTextLine *line, const TmWord *words)
{
  Row row = {words, words[0].number, words[1].number};
  const char *end = words->text;
  while (end > line->text && end[-1] == ' ')
    end--;
  for (gsize i = 0; i + 1 < PREFIX_SIZE && end > line->text; i++)
    row.prefix[i] = *--end;
  return row;
}

/* The next index counts most, then a prefix that ends alike, as a worker's name does. */
static int rate_table(const Table *table, const Row *row)
{
  if (row->index < next_index(table))
    return 0;
  int alike = 0;
  while (table->prefix[alike] && table->prefix[alike] == row->prefix[alike])
    alike++;
  return 1 + (row->time >= table->last_time) + 2 * alike +
         (row->index == next_index(table)) * 4 * PREFIX_SIZE;
}

static Table *find_table(Reader *reader, const Row *row)
{
  Table *best = NULL;
  int best_rating = 0;
  for (GList *link = reader->tables.head; link; link = link->next) {
    const Table *table = link->data;
    /* Only the latest table can have a gap: after any other, these are rows quoted again. */
    int rating = link->prev && row->index != next_index(table) ? 0 : rate_table(table, row);
    if (rating > best_rating) {
      best = link->data;
      best_rating = rating;
    }
  }
  return best;
}

static Table *use_table(Reader *reader, Table *table, const Row *row)
{
  if (table) {
    g_queue_remove(&reader->tables, table);
  } else {
    table = g_new0(Table, 1);
    table->places = g_array_new(FALSE, FALSE, sizeof(Place));
    table->tidied = row->words[5].decimals < TIME_DECIMALS;
    reader->titled = FALSE;
  }
  g_queue_push_head(&reader->tables, table);
  if (reader->tables.length > MAX_OPEN_TABLES)
    free_table(g_queue_pop_tail(&reader->tables));
  table->last_time = row->time;
  memcpy(table->prefix, row->prefix, PREFIX_SIZE);
  return table;
}

static gboolean add_row(Reader *reader, Table *table, const Row *row, GError **error)
{
  TmGcRecord record = {0};
  tm_gc_record_set(&record, TM_GC_INVOKE_CPU, row->time);
  tm_gc_record_set(&record, TM_GC_HEAP_USED_BYTES, row->words[2].number);
  tm_gc_record_set(&record, TM_GC_HEAP_TOTAL_BYTES, row->words[3].number);
  tm_gc_record_set(&record, TM_GC_HEAP_TOTAL_SLOTS, row->words[4].number);
  tm_gc_record_set(&record, TM_GC_CPU, row->words[5].number / 1e3);

  guint64 repeats = reader->notes->repeats;
  if (!tm_gc_import_add(reader->import, TM_SOURCE_REPORT, &table->batch, &record, error))
    return FALSE;
  if (reader->notes->repeats == repeats)
    reader->notes->missing_rows += (guint64)(row->index - next_index(table));
  Place place = {row->index, table->batch.last_row};
  g_array_append_val(table->places, place);
  return TRUE;
}

/* Whether a row without Ruby's 20 decimals belongs to a report, and not to some other table. */
static gboolean is_tidied_row(const Reader *reader, const Table *table, const Row *row,
                              const TmTextLine *line)
{
  gboolean plausible = row->words[3].number >= row->words[4].number * 20;
  if (!plausible || row->index != next_index(table))
    return FALSE;
  if (table)
    return table->tidied;
  /* The rest of a first row's decimals may be on the next line. */
  gboolean may_go_on = line->text != reader->part->str &&
                       row->words[1].decimals == INVOKE_DECIMALS &&
                       row->words + ROW_WORDS == (TmWord *)reader->words->data + reader->words->len;
  return reader->titled && !line->last && !may_go_on;
}

static TmLineResult read_row(Reader *reader, const TmTextLine *line, guint first, GError **error)
{
  TmWord *words = &g_array_index(reader->words, TmWord, first);
  if (!tm_words_match(reader->words, first + 1, &ROW_SHAPE[1]))
    return TM_LINE_PASSED;
  if (words[5].decimals == TIME_DECIMALS)
    tm_word_drop_prefix(words);
  if (words->decimals != 0)
    return TM_LINE_PASSED;
  Row row = describe_row(line, words);
  if (row.index < 1 || row.index > G_MAXUINT32 || !(row.words[5].number >= 0) ||
      row.words[5].number > 1e12)
    return TM_LINE_PASSED;
  Table *table = find_table(reader, &row);
  if (row.words[5].decimals < TIME_DECIMALS && !is_tidied_row(reader, table, &row, line))
    return TM_LINE_PASSED;
  return add_row(reader, use_table(reader, table, &row), &row, error) ? TM_LINE_TAKEN
                                                                      : TM_LINE_FAILED;
}

static int compare_places(const void *a, const void *b)
{
  double left = ((const Place *)a)->index, right = ((const Place *)b)->index;
  return (left > right) - (left < right);
}

static gboolean read_detail_row(Reader *reader, guint mark)
{
  const Table *table = g_queue_peek_head(&reader->tables);
  if (!table || !tm_words_match(reader->words, mark, "dd"))
    return FALSE;
  TmGcRecord record = {0};
  Place wanted = {tm_detail_read_row(reader->words, mark, &reader->detail, &record)};
  const Place *place =
      bsearch(&wanted, table->places->data, table->places->len, sizeof(Place), compare_places);
  if (place)
    tm_gc_import_amend(reader->import, place->row, &record);
  return place != NULL;
}

static gboolean is_start_of(const char *digits, double index)
{
  g_autofree char *whole = g_strdup_printf("%.0f", index);
  return g_str_has_prefix(whole, digits);
}

/* Whether the words from `first` to the line's end are the beginning of the row that is due. */
static gboolean begins_row(const Reader *reader, const TmTextLine *line, guint first)
{
  const Table *table = reader->titled || !reader->tables.head ? NULL : reader->tables.head->data;
  const TmWord *words = &g_array_index(reader->words, TmWord, first);
  guint count = reader->words->len - first;
  if ((!table && !reader->titled) || count > ROW_WORDS)
    return FALSE;
  if (words[0].number != next_index(table))
    return line->last && reader->words->len == 1 && is_start_of(words->text, next_index(table));
  if (count <= 2)
    return count == 1 || g_ascii_isdigit(*words[1].text);
  g_autofree char *shape = g_strndup(ROW_SHAPE, count - 1);
  return tm_words_match(reader->words, first, shape) && words[1].decimals == INVOKE_DECIMALS &&
         (count < 5 || words[2].number <= words[3].number);
}

static gboolean read_titles(Reader *reader, const char *text)
{
  gboolean has_title = strstr(text, "Invoke Time") || strstr(text, " invokes.");
  reader->titled |= has_title;
  return tm_detail_read_titles(text, &reader->detail) || has_title ||
         strstr(text, "More detail.") || strstr(text, "Prepare Time =");
}

static TmLineResult read_rows(Reader *reader, const TmTextLine *line, GError **error)
{
  gboolean taken = read_titles(reader, line->text);
  tm_split_words(line->text, reader->words);
  for (guint i = 0; i < reader->words->len; i++) {
    TmLineResult result = read_row(reader, line, i, error);
    if (result == TM_LINE_FAILED)
      return result;
    if (result == TM_LINE_TAKEN) {
      i += ROW_WORDS - 1;
      taken = TRUE;
    } else if (begins_row(reader, line, i)) {
      g_string_assign(reader->part, g_array_index(reader->words, TmWord, i).text);
      reader->part_is_last = line->last;
      reader->part_line = line->last || i + 2 < reader->words->len ? line->number : 0;
      return taken || reader->part_line ? TM_LINE_TAKEN : TM_LINE_PASSED;
    } else {
      taken |= read_detail_row(reader, i);
    }
  }
  return taken ? TM_LINE_TAKEN : TM_LINE_PASSED;
}

static gboolean give_up_part(gpointer data, GError **error)
{
  Reader *reader = data;
  TmTextLine part = {reader->part->str, reader->part->len, .last = reader->part_is_last};
  tm_split_words(part.text, reader->words);
  TmLineResult result = reader->part_line ? read_row(reader, &part, 0, error) : TM_LINE_TAKEN;
  if (result == TM_LINE_PASSED)
    tm_tally(&reader->notes->cut_records, reader->part_line);
  g_string_truncate(reader->part, 0);
  reader->part_line = 0;
  return result != TM_LINE_FAILED;
}

/* A report is wider than many terminals, which break its rows within a number or between two. */
static char *complete_part(Reader *reader, const TmTextLine *line)
{
  for (int spaces = 0; spaces <= 1; spaces++) {
    g_autofree char *text = g_strconcat(reader->part->str, spaces ? " " : "", line->text, NULL);
    tm_split_words(text, reader->words);
    if (tm_words_match(reader->words, 0, ROW_SHAPE) &&
        g_array_index(reader->words, TmWord, 1).decimals == INVOKE_DECIMALS &&
        g_array_index(reader->words, TmWord, 5).decimals == TIME_DECIMALS) {
      reader->part_line = 0;
      return g_steal_pointer(&text);
    }
  }
  return NULL;
}

static TmLineResult read_line(gpointer data, const TmTextLine *line, GError **error)
{
  Reader *reader = data;
  g_autofree char *joined = reader->part->len ? complete_part(reader, line) : NULL;
  TmTextLine whole = *line;
  whole.text = joined ? joined : line->text;
  return give_up_part(reader, error) ? read_rows(reader, &whole, error) : TM_LINE_FAILED;
}

const TmLineParser tm_report_parser = {start, read_line, give_up_part, free_reader};
