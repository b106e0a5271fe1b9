#include "import/gc/words.h"

#include "import/decode/number.h"

#include <math.h>
#include <string.h>

#define SPACES " \t\"'`|"
#define DIGITS "0123456789"

static void classify(TmWord *word)
{
  char copy[64];
  const char *digits = word->text + (*word->text == '-');
  const char *point = digits + strspn(digits, DIGITS);
  gsize decimals = *point == '.' || *point == ',' ? strspn(point + 1, DIGITS) : 0;
  const char *end = decimals ? point + 1 + decimals : point;
  gsize length = end - word->text;
  /* Whatever wraps a line may follow its last number directly, as "<br>" or "..." do. */
  gboolean whole_word = length == word->length || (decimals >= 10 && !g_ascii_isalnum(*end));
  if (point == digits || !whole_word || length >= sizeof copy)
    return;

  memcpy(copy, word->text, length);
  copy[length] = '\0';
  if (decimals)
    copy[point - word->text] = '.';
  if (tm_read_number(copy, &word->number))
    word->decimals = (int)decimals;
}

void tm_split_words(const char *line, GArray *words)
{
  g_array_set_size(words, 0);
  while (*(line += strspn(line, SPACES))) {
    TmWord word = {line, strcspn(line, SPACES), -1, NAN};
    if (g_ascii_isdigit(*line) || *line == '-')
      classify(&word);
    g_array_append_val(words, word);
    line += word.length;
  }
}

void tm_word_drop_prefix(TmWord *word)
{
  guint32 digits = 0;
  while (digits < word->length && g_ascii_isdigit(word->text[word->length - digits - 1]))
    digits++;
  *word = (TmWord){word->text + word->length - digits, digits, -1, NAN};
  if (digits)
    classify(word);
}

gboolean tm_words_match(const GArray *words, gssize first, const char *shape)
{
  if (first < 0 || (gsize)first + strlen(shape) > words->len)
    return FALSE;
  for (const TmWord *word = &g_array_index(words, TmWord, first); *shape; shape++, word++)
    if (*shape == 'i' ? word->decimals != 0 : word->decimals <= 0)
      return FALSE;
  return TRUE;
}
