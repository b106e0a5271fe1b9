#include "import/heap/dump-names.h"

#include "import/decode/json.h"

#include <string.h>

const TmDumpTypeInfo TM_DUMP_TYPES[] = {
    {"ROOT"},
    {"SHAPE"},
    {"NONE"},
    {"ZOMBIE"},
    {"MOVED"},
    {"CLASS", "Class"},
    {"MODULE", "Module"},
    {"ICLASS", "included module"},
    {"IMEMO", "internal"},
    {"NODE", "syntax tree"},
    {"DATA", "Object"},
    {"ARRAY", "Array"},
    {"HASH", "Hash"},
    {"STRING", "String"},
    {"OBJECT", "Object"},
    {"FLOAT", "Float"},
    {"REGEXP", "Regexp"},
    {"STRUCT", "Struct"},
    {"BIGNUM", "Integer"},
    {"FILE", "IO"},
    {"MATCH", "MatchData"},
    {"SYMBOL", "Symbol"},
    {"RATIONAL", "Rational"},
    {"COMPLEX", "Complex"},
};

TmDumpNames *tm_dump_names_new(void)
{
  TmDumpNames *names = g_new0(TmDumpNames, 1);
  tm_string_table_init(&names->table);
  for (int type = 0; type < TM_N_DUMP_TYPES; type++)
    tm_string_table_intern(&names->table, TM_DUMP_TYPES[type].id);
  return names;
}

void tm_dump_names_free(TmDumpNames *names)
{
  for (int i = 0; i < TM_DUMP_RECENT_NAMES; i++)
    if (names->recent[i].spelling)
      g_string_free(names->recent[i].spelling, TRUE);
  tm_string_table_clear(&names->table);
  g_free(names);
}

static guint32 decode(TmDumpNames *names, const char *spelling)
{
  if (!strchr(spelling, '\\'))
    return tm_string_table_intern(&names->table, spelling);
  g_autofree char *list = g_strconcat("[\"", spelling, "\"]", NULL);
  g_autoptr(TmValueTree) tree = tm_json_read_text(list, strlen(list), NULL);
  const TmValue *read = tree ? tm_value_at(tm_value_tree_finish(tree), 0) : NULL;
  const char *text = tm_value_count(read) == 1 ? tm_value_text(tm_value_at(read, 0)) : NULL;
  return tm_string_table_intern(&names->table, text ? text : spelling);
}

/* Paths differ towards their ends. */
static guint choose_place(const char *text, gsize length)
{
  guint64 hash = length, word = 0;
  if (length < sizeof word)
    for (gsize i = 0; i < length; i++)
      word = word << 8 | (guchar)text[i];
  gsize left = length;
  for (int words = 0; words < 4 && left >= sizeof word; words++) {
    left -= sizeof word;
    memcpy(&word, text + left, sizeof word);
    hash = (hash ^ word) * 0xff51afd7ed558ccd;
  }
  return ((hash + word) * 0x9e3779b97f4a7c15 >> 54) % TM_DUMP_RECENT_NAMES;
}

guint32 tm_dump_names_intern(TmDumpNames *names, const char *text, gsize length)
{
  guint place = choose_place(text, length);
  GString *known = names->recent[place].spelling;
  if (known && known->len == length && memcmp(known->str, text, length) == 0)
    return names->recent[place].number;
  if (!known)
    known = names->recent[place].spelling = g_string_new(NULL);
  g_string_append_len(g_string_truncate(known, 0), text, (gssize)length);
  return names->recent[place].number = decode(names, known->str);
}
