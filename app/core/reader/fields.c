#include "core/reader/fields.h"

char *tm_take_string(TmFields *fields)
{
  TmFields text = tm_take_text(fields);
  return text.at < text.end ? g_utf8_make_valid((const char *)text.at, text.end - text.at) : NULL;
}

char *tm_take_long_string(TmFields *fields)
{
  g_autoptr(GString) bytes = g_string_new(NULL);
  for (int half = 0; half < 2; half++) {
    TmFields text = tm_take_text(fields);
    g_string_append_len(bytes, (const char *)text.at, text.end - text.at);
  }
  return g_utf8_make_valid(bytes->str, (gssize)bytes->len);
}
