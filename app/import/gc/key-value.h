/* One of Ruby's keys and its value, however written: "KEY":1, :KEY=>1, KEY: 1 or KEY=1. */
#pragma once

#include "import/gc/gc-record.h"

#include <string.h>

typedef struct {
  int key;
  const char *value; /* where it begins; at a NUL if the line ends first */
  gboolean lower_case, quoted, arrow;
  gboolean starts_item; /* of a list in YAML */
  guint anchor, alias;  /* a hash of the name that YAML gives the value, or 0 */
} TmPairText;

static inline gboolean tm_is_key_character(char c)
{
  return g_ascii_isalnum(c) || c == '_';
}

static inline const char *tm_skip_word(const char *text)
{
  while (tm_is_key_character(*text))
    text++;
  return text;
}

/* Where the value begins, or NULL if the word that ends at `key_end` is no key. */
const char *tm_pair_find_value(const char *key_end);

/* Moves `cursor` past one word. Returns TRUE if that is a key with a value to follow. */
gboolean tm_pair_read_key(const char **cursor, TmPairText *pair);

/* Whether the key that ends at `key_end` follows a dash. */
gboolean tm_starts_yaml_item(const char *line, const char *key_end);

/* Records repeat their layout, so the text between one value and the next is worth remembering. */
typedef struct {
  char text[48];
  gsize length; /* 0 until learnt, and where `text` is of no use */
  TmPairText pair;
} TmPairLead;

/* `text` follows a value, and `pair` is the next. */
void tm_pair_lead_learn(TmPairLead *lead, const char *text, const TmPairText *pair);

static inline gboolean tm_pair_lead_matches(const TmPairLead *lead, const char *text,
                                            const char *end, TmPairText *pair)
{
  if (!lead->length || (gsize)(end - text) <= lead->length ||
      memcmp(text, lead->text, lead->length) != 0 || text[lead->length] <= ' ' ||
      text[lead->length] == '>')
    return FALSE;
  *pair = lead->pair;
  pair->value = text + lead->length;
  return TRUE;
}

/* Returns what follows the value. The keys within a GC_FLAGS are left to the caller. */
const char *tm_pair_read_value(TmPairText *pair, TmGcRecord *record);

/* Reads every pair in `text`. */
void tm_read_pairs(const char *text, TmGcRecord *record);
