#include "launch/tune/last-words.h"

#include "core/method-name.h"

void tm_last_words_add(GString *words, const char *text)
{
  g_string_append(words, text);
  if (words->len > TM_LAST_WORDS_SIZE) {
    const char *cut = words->str + words->len - TM_LAST_WORDS_SIZE;
    g_string_erase(words, 0, g_utf8_find_next_char(cut, NULL) - words->str);
  }
}

void tm_last_words_quote(const GString *words, GError **error)
{
  if (!error)
    return;
  GString *message = g_string_new((*error)->message);
  g_autofree char *text = g_strdup(words->str);
  g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *printable = tm_printable_text(g_strstrip(*line));
    g_string_append_printf(message, "\n%s", printable);
  }
  g_free((*error)->message);
  (*error)->message = g_string_free(message, FALSE);
}
