#include "import/gc/key-value.h"

#include "import/decode/number.h"
#include "import/gc/csv-cells.h"

#include <string.h>

static inline gboolean is_quote(char c)
{
  return c == '"' || c == '\'';
}

static inline const char *skip_spaces(const char *text)
{
  while (*text == ' ' || *text == '\t')
    text++;
  return text;
}

const char *tm_pair_find_value(const char *key_end)
{
  const char *at = key_end;
  while (is_quote(*at))
    at++;
  at = skip_spaces(at);
  return *at == ':' || *at == '=' ? skip_spaces(at + 1 + (at[0] == '=' && at[1] == '>')) : NULL;
}

gboolean tm_pair_read_key(const char **cursor, TmPairText *pair)
{
  const char *word = *cursor;
  const char *at = *cursor = tm_skip_word(word);
  int key = tm_gc_key_find(word, at - word);
  if (key == TM_NO_KEY)
    return FALSE;

  *pair = (TmPairText){.key = key, .lower_case = *word >= 'a', .quoted = is_quote(*at)};
  pair->value = tm_pair_find_value(at);
  pair->arrow = pair->value && memchr(at, '=', pair->value - at);
  return pair->value != NULL;
}

gboolean tm_starts_yaml_item(const char *line, const char *key_end)
{
  const char *at = key_end;
  while (at > line && (tm_is_key_character(at[-1]) || at[-1] == ':'))
    at--;
  return at - line >= 2 && at[-1] == ' ' && at[-2] == '-';
}

void tm_pair_lead_learn(TmPairLead *lead, const char *text, const TmPairText *pair)
{
  gsize length = pair->value - text;
  if (*lead->text || length >= sizeof lead->text)
    return;
  memcpy(lead->text, text, length);
  lead->text[length] = '\0';
  /* The scanner has to see brackets and dots for itself. */
  if (!strpbrk(lead->text, "{}[].\xe2")) {
    lead->length = length;
    lead->pair = *pair;
  }
}

static const char *read_reference(const char *text, guint *hash)
{
  const char *end = tm_skip_word(text + 1);
  g_autofree char *name = g_strndup(text + 1, end - text - 1);
  *hash = g_str_hash(name);
  return end;
}

static const char *read_flag_list(const char *text, TmGcRecord *record)
{
  while (*(text += strspn(text, "[ :,\"'")) && tm_is_key_character(*text)) {
    const char *end = tm_skip_word(text);
    tm_gc_record_add_flag(record, text, end - text);
    text = end;
  }
  return text + (*text == ']');
}

static const char *read_flags(TmPairText *pair, TmGcRecord *record)
{
  const char *text = pair->value;
  if (*text == '&' || *text == '*')
    return read_reference(text, *text == '&' ? &pair->anchor : &pair->alias);
  return *text == '[' ? read_flag_list(text, record) : text;
}

/* Letters or a second point after a number, as in "12ms" or "3.4.8", make it a word. */
static inline gboolean ends_number(const char *end)
{
  return end && !tm_is_key_character(*end) && (*end != '.' || !g_ascii_isdigit(end[1]));
}

/* Reads on where a number has a decimal comma, thousands separators or a unit after a space. */
static const char *read_formatted(int key, const char *text, const char *end, double *number)
{
  if (key >= TM_GC_N_FIELDS || (TM_KEY_BIT(key) & TM_FLAG_KEYS))
    return end;
  gboolean whole = tm_csv_column(key, 1).whole;
  if (*end == ',') {
    gsize length = end - text + strspn(end, "0123456789,Ee+-");
    length -= text[length - 1] == ',';
    g_autofree char *cell = g_strndup(text, length);
    double value = 0;
    if (!memchr(text, '.', end - text) && tm_csv_read_number(cell, whole, &value) &&
        !(whole && value > floor(value))) {
      *number = value;
      end = text + length;
    }
  }
  if (*end != ' ')
    return end;
  g_autofree char *unit = g_strndup(end + 1, strcspn(end + 1, " \t,;}]\""));
  double scale = strpbrk(unit, ":=") ? 0 : tm_csv_read_unit(unit);
  if (scale <= 0)
    return end;
  *number *= scale;
  return end + 1 + strlen(unit);
}

const char *tm_pair_read_value(TmPairText *pair, TmGcRecord *record)
{
  if (pair->key == TM_KEY_FLAGS)
    return read_flags(pair, record);

  const char *text = pair->value;
  while (is_quote(*text) || *text == ':')
    text++;
  double number = 0;
  const char *end = pair->key < TM_KEY_MAJOR_BY ? tm_read_number(text, &number) : NULL;
  if (ends_number(end)) {
    if (G_UNLIKELY(*end == ' ' || (*end == ',' && g_ascii_isdigit(end[1]))))
      end = read_formatted(pair->key, text, end, &number);
    tm_gc_record_set(record, pair->key, number);
  } else {
    end = tm_skip_word(text);
    while (end[0] == '.' && g_ascii_isdigit(end[1]))
      end = tm_skip_word(end + 1);
    /* After an empty value, as in "major_by= gc_by=newobj", the word is the next key. */
    if (G_UNLIKELY(*end == '=' || *end == ':'))
      text = end = pair->value;
    tm_gc_record_set_word(record, pair->key, text, end - text);
  }
  while (is_quote(*end))
    end++;
  return end;
}

void tm_read_pairs(const char *text, TmGcRecord *record)
{
  if (*text == '[')
    text = read_flag_list(text, record);
  while (*text) {
    TmPairText pair;
    if (!tm_is_key_character(*text))
      text++;
    else if (tm_pair_read_key(&text, &pair))
      text = tm_pair_read_value(&pair, record);
  }
}
