#include "import/gc/report.h"

#include "import/gc/words.h"

#include <string.h>

/* After the id and the collector's name: timestamp, before, after, delta, heap and time. */
#define FIGURES_SHAPE "diiiid"
#define N_FIGURES 6
#define TIMESTAMP_DECIMALS 4
#define TIME_DECIMALS 10
#define MAX_NAME_WORDS 4

typedef struct {
  TmGcImport *import;
  GArray *words;
  TmGcBatch batch;
  GHashTable *last_ids; /* in this report, by collector */
  gboolean in_table;
} Reader;

static gpointer start(TmGcImport *import)
{
  Reader *reader = g_new0(Reader, 1);
  reader->import = import;
  reader->words = g_array_new(FALSE, FALSE, sizeof(TmWord));
  reader->last_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  return reader;
}

static void free_reader(gpointer data)
{
  Reader *reader = data;
  g_array_unref(reader->words);
  g_hash_table_unref(reader->last_ids);
  g_free(reader);
}

static gboolean has_any(const char *name, const char *const *parts)
{
  for (; *parts; parts++)
    if (strstr(name, *parts))
      return TRUE;
  return FALSE;
}

static void set_generation(TmGcRecord *record, const char *collector)
{
  static const char *const OLD[] = {"Old", "MarkSweep", "Major", "global", NULL};
  static const char *const YOUNG[] = {"Young", "cavenge", "Copy", "ParNew", "Minor", NULL};
  if (has_any(collector, OLD) || has_any(collector, YOUNG))
    tm_gc_record_set(record, TM_KEY_MAJOR, has_any(collector, OLD));
}

/* The id before the collector's name that ends at `figures`, or NULL. */
static const TmWord *find_id(const Reader *reader, guint figures)
{
  for (guint back = 1; back <= MIN(figures, MAX_NAME_WORDS + 1); back++) {
    const TmWord *word = &g_array_index(reader->words, TmWord, figures - back);
    if (word->decimals >= 0)
      return word->decimals == 0 && back > 1 ? word : NULL;
  }
  return NULL;
}

/* Titles repeat within a report, so a new one shows only in an id that does not rise. */
static void check_for_new_report(Reader *reader, const char *collector, double id)
{
  const double *last = g_hash_table_lookup(reader->last_ids, collector);
  if (last && id <= *last) {
    g_hash_table_remove_all(reader->last_ids);
    reader->batch = (TmGcBatch){0};
  }
  g_hash_table_insert(reader->last_ids, g_strdup(collector), g_memdup2(&id, sizeof id));
}

static gboolean add_row(Reader *reader, const TmWord *id, const TmWord *figures, GError **error)
{
  g_autofree char *collector =
      g_strndup(id[1].text, figures[-1].text + figures[-1].length - id[1].text);
  check_for_new_report(reader, collector, id->number);

  /* Both times are printed a thousand times smaller than their titles say. */
  TmGcRecord record = {0};
  tm_gc_record_set(&record, TM_GC_INVOKE_WALL, figures[0].number * 1e3);
  tm_gc_record_set(&record, TM_GC_CPU, figures[5].number);
  tm_gc_record_set(&record, TM_GC_HEAP_USED_BYTES, figures[2].number * 1024);
  tm_gc_record_set(&record, TM_GC_HEAP_TOTAL_BYTES, figures[4].number * 1024);
  set_generation(&record, collector);
  return record.damaged ||
         tm_gc_import_add(reader->import, TM_SOURCE_JRUBY_REPORT, &reader->batch, &record, error);
}

static TmLineResult read_line(gpointer data, const TmTextLine *line, GError **error)
{
  Reader *reader = data;
  gboolean taken = strstr(line->text, "Before(kB)") != NULL;
  reader->in_table |= taken;
  tm_split_words(line->text, reader->words);
  for (guint i = 0; i < reader->words->len; i++) {
    const TmWord *figures = &g_array_index(reader->words, TmWord, i);
    const TmWord *id = figures->decimals == TIMESTAMP_DECIMALS ? find_id(reader, i) : NULL;
    if (!id)
      continue;
    if (tm_words_match(reader->words, i, FIGURES_SHAPE) && figures[5].decimals == TIME_DECIMALS) {
      if (!add_row(reader, id, figures, error))
        return TM_LINE_FAILED;
      taken = reader->in_table = TRUE;
    } else if (reader->in_table && line->last && i + N_FIGURES >= reader->words->len) {
      tm_tally(&tm_gc_import_notes(reader->import)->cut_records, line->number);
      taken = TRUE;
    }
  }
  if (reader->in_table && strstr(line->text, "GC: ")) {
    reader->in_table = FALSE;
    taken = TRUE;
  }
  return taken ? TM_LINE_TAKEN : TM_LINE_PASSED;
}

/* A whole report ends with a count per collector. */
static gboolean finish(gpointer data, GError **error)
{
  Reader *reader = data;
  tm_gc_import_notes(reader->import)->ends_early |= reader->in_table && reader->batch.length;
  return TRUE;
}

const TmLineParser tm_jruby_report_parser = {start, read_line, finish, free_reader};
