#include "import/gc/report-detail.h"

#include "import/gc/words.h"

#include <string.h>

#define MIN_PAGE_BYTES 16384

gboolean tm_detail_read_titles(const char *line, TmDetailColumns *columns)
{
  if (!strstr(line, "Mark Time(ms)"))
    return FALSE;
  *columns = (TmDetailColumns){strstr(line, "Allocated Size") != NULL,
                               strstr(line, "OldgenObj") != NULL, strstr(line, "MaxRSS") != NULL};
  return TRUE;
}

static void set_all(TmGcRecord *record, const TmWord *words, const int *keys, gsize count)
{
  for (gsize i = 0; i < count; i++)
    tm_gc_record_set(record, keys[i], words[i].number);
}

static void set_phases(TmGcRecord *record, const TmWord *mark)
{
  tm_gc_record_set(record, TM_GC_MARK_CPU, mark[0].number / 1e3);
  tm_gc_record_set(record, TM_GC_SWEEP_CPU, mark[1].number / 1e3);
}

/* Ruby 1.9.2 to 2.0. */
static double read_old_row(const GArray *words, gssize at, TmGcRecord *record)
{
  static const int KEYS[] = {TM_GC_MALLOC_INCREASE, TM_GC_MALLOC_LIMIT, TM_GC_HEAP_PAGES};
  const TmWord *mark = &g_array_index(words, TmWord, at);
  if (!tm_words_match(words, at - 5, "iiii") || !tm_words_match(words, at, "dd"))
    return 0;
  tm_gc_record_set_word(record, TM_KEY_HAVE_FINALIZER, mark[-1].text, mark[-1].length);
  if (!tm_gc_record_has(record, TM_KEY_HAVE_FINALIZER))
    return 0;
  set_all(record, mark - 4, KEYS, G_N_ELEMENTS(KEYS));
  set_phases(record, mark);
  return mark[-5].number;
}

/* As "N/F/NEWOBJ". The first part is left alone: a forced major keeps the row above's. */
static gboolean read_flags(const TmWord *word, TmGcRecord *record)
{
  const char *slash = memrchr(word->text, '/', word->length);
  if (!slash || slash - word->text < 2 || slash[-2] != '/')
    return FALSE;
  tm_gc_record_set(record, TM_KEY_HAVE_FINALIZER, slash[-1] == 'F');
  tm_gc_record_set_word(record, TM_KEY_GC_BY, slash + 1,
                        strspn(slash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  return TRUE;
}

/* Ruby divides the system's figure by 1024, which gives KiB on macOS but MiB on Linux. */
static void read_usage(const TmWord *words, TmGcRecord *record)
{
  double kibibytes = words[0].number * 1024;
  double heap = tm_gc_record_get(record, TM_GC_HEAP_PAGES) * MIN_PAGE_BYTES;
  tm_gc_record_set(record, TM_GC_MAX_RSS, kibibytes < heap ? kibibytes * 1024 : kibibytes);
  tm_gc_record_set(record, TM_GC_MINOR_FAULTS, words[1].number);
  tm_gc_record_set(record, TM_GC_MAJOR_FAULTS, words[2].number);
}

static void read_counts(const GArray *words, gssize at, const TmDetailColumns *columns,
                        TmGcRecord *record)
{
  static const int OBJECTS[] = {TM_GC_HEAP_LIVE_SLOTS, TM_GC_HEAP_FREE_SLOTS,
                                TM_GC_REMOVING_OBJECTS, TM_GC_EMPTY_OBJECTS};
  static const int GENERATIONS[] = {TM_GC_OLD_OBJECTS, TM_GC_REMEMBERED_NORMAL,
                                    TM_GC_REMEMBERED_SHADY};
  const TmWord *all = (const TmWord *)words->data;
  /* Nothing is alive only while the sweep is unfinished. */
  if (all[at].number > 0)
    set_all(record, all + at, OBJECTS, G_N_ELEMENTS(OBJECTS));
  at += G_N_ELEMENTS(OBJECTS);
  if (columns->generations && tm_words_match(words, at, "iii")) {
    set_all(record, all + at, GENERATIONS, G_N_ELEMENTS(GENERATIONS));
    at += G_N_ELEMENTS(GENERATIONS);
  }
  if (columns->usage && tm_words_match(words, at, "iii"))
    read_usage(all + at, record);
}

static double read_new_row(const GArray *words, gssize at, const TmDetailColumns *columns,
                           TmGcRecord *record)
{
  const TmWord *all = (const TmWord *)words->data;
  const char *sizes = columns->allocated_size ? "iiii" : "iii";
  gssize flags = at - (gssize)strlen(sizes) - 1;
  if (flags < 1 || !tm_words_match(words, flags + 1, sizes) ||
      !tm_words_match(words, at, "dddiiii") || !read_flags(all + flags, record))
    return 0;
  tm_gc_record_set(record, TM_GC_MALLOC_INCREASE, all[flags + 1].number);
  tm_gc_record_set(record, TM_GC_MALLOC_LIMIT, all[flags + 2].number);
  tm_gc_record_set(record, TM_GC_HEAP_PAGES, all[at - 1].number);
  set_phases(record, all + at);
  tm_gc_record_set(record, TM_GC_PREPARE_CPU, all[at + 2].number / 1e3);
  read_counts(words, at + 3, columns, record);
  return all[flags - 1].decimals == 0 ? all[flags - 1].number : 0;
}

double tm_detail_read_row(const GArray *words, guint mark, const TmDetailColumns *columns,
                          TmGcRecord *record)
{
  double index = read_old_row(words, mark, record);
  return index > 0 ? index : read_new_row(words, mark, columns, record);
}
