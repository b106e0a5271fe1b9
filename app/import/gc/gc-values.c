#include "import/gc/gc-values.h"

#include "import/gc/clues.h"

#include <string.h>

/* No record has this many keys; the bound keeps the cost of following a link small. */
#define MAX_FLAGS 64

typedef struct {
  TmGcImport *import;
  TmGcNotes *notes;
  TmClue clue;
} Reader;

static void read_members(const TmValue *map, gboolean is_flags, TmGcRecord *record);

static void read_member(int key, const TmValue *value, TmGcRecord *record)
{
  if (value->kind == TM_VALUE_NUMBER) {
    tm_gc_record_set(record, key, value->number);
  } else if (value->kind <= TM_VALUE_TEXT) {
    const char *word = value->kind == TM_VALUE_TEXT  ? value->text
                       : value->kind == TM_VALUE_NIL ? ""
                       : value->number > 0           ? "true"
                                                     : "false";
    tm_gc_record_set_word(record, key, word, strnlen(word, TM_WORD_SIZE));
  }
}

static void read_flags(const TmValue *flags, TmGcRecord *record)
{
  read_members(flags, TRUE, record);
  for (guint32 i = 0; i < MIN(tm_value_count(flags), MAX_FLAGS); i++) {
    const char *flag = tm_value_text(&flags->items[i]);
    if (flag)
      tm_gc_record_add_flag(record, flag, strnlen(flag, TM_WORD_SIZE));
  }
}

static void read_members(const TmValue *map, gboolean is_flags, TmGcRecord *record)
{
  guint32 count = tm_value_count_members(map);
  for (guint32 i = 0; i < (is_flags ? MIN(count, MAX_FLAGS) : count); i++) {
    const char *name = tm_value_text(&map->items[2 * i]);
    int key = name ? tm_gc_key_find(name, strnlen(name, 64)) : TM_NO_KEY;
    if (key == TM_KEY_FLAGS && !is_flags)
      read_flags(&map->items[2 * i + 1], record);
    else if (key != TM_NO_KEY)
      read_member(key, &map->items[2 * i + 1], record);
  }
}

static gboolean walk(Reader *reader, const TmValue *value, TmGcBatch *batch, GError **error);

static gboolean walk_items(Reader *reader, const TmValue *value, GError **error)
{
  TmGcBatch batch = {0};
  for (guint32 i = 0; i < value->length; i++)
    if (!walk(reader, &value->items[i], &batch, error))
      return FALSE;
  return TRUE;
}

static void note_if_empty(Reader *reader, const TmValue *records)
{
  if (records && records->kind == TM_VALUE_NIL)
    reader->clue = MAX(reader->clue, TM_CLUE_NIL);
  if (records && records->kind == TM_VALUE_LIST && records->length == 0)
    reader->clue = MAX(reader->clue, TM_CLUE_EMPTY_LIST);
}

static gboolean read_map(Reader *reader, const TmValue *map, TmGcBatch *batch, GError **error)
{
  TmGcRecord record = {0};
  read_members(map, FALSE, &record);
  if (!tm_value_get(map, "GC_TIME") &&
      !((record.known & TM_COST_KEYS) && (record.known & TM_TELLING_KEYS))) {
    if (tm_value_get(map, "major_gc_count"))
      reader->clue = TM_CLUE_GC_STAT;
    for (guint32 i = 0; i < tm_value_count_members(map); i++)
      if (tm_names_records(tm_value_text(&map->items[2 * i])))
        note_if_empty(reader, &map->items[2 * i + 1]);
    if (tm_value_get(map, "pid"))
      note_if_empty(reader, tm_value_get(map, "records"));
    return walk_items(reader, map, error);
  }
  if (map->cut)
    return TRUE;
  if (!record.damaged && (record.known & TM_COST_KEYS))
    return tm_gc_import_add(reader->import, TM_SOURCE_MARSHAL, batch, &record, error);
  tm_tally(&reader->notes->damaged_records, 0);
  return TRUE;
}

static gboolean walk(Reader *reader, const TmValue *value, TmGcBatch *batch, GError **error)
{
  if (value->shared || value->kind < TM_VALUE_LIST)
    return TRUE;
  return value->kind == TM_VALUE_MAP ? read_map(reader, value, batch, error)
                                     : walk_items(reader, value, error);
}

TmSession *tm_gc_values_read(const TmValue *dumps, GError **error)
{
  g_autoptr(TmGcImport) import = tm_gc_import_new();
  Reader reader = {import, tm_gc_import_notes(import), TM_CLUE_OTHER_TEXT};
  reader.notes->ends_early = dumps->cut || dumps->length == 0;
  note_if_empty(&reader, tm_value_at(dumps, 0));
  if (!walk_items(&reader, dumps, error))
    return NULL;
  TmSession *session = tm_gc_import_finish(import);
  return session ? session : tm_explain_no_records(reader.clue, reader.notes, error);
}
