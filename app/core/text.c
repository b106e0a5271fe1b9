#include "core/text.h"

#include <string.h>

static gboolean has_mark(const char *bytes, gsize length, const char *mark, gsize mark_length)
{
  return length >= mark_length && memcmp(bytes, mark, mark_length) == 0;
}

/* Without a mark, a wide encoding shows by the zero bytes ("0") around ASCII's ("x"). */
static gboolean has_shape(const char *bytes, gsize length, const char *shape)
{
  for (gsize i = 0; shape[i]; i++)
    if (i == length || (bytes[i] ? 'x' : '0') != shape[i])
      return FALSE;
  return TRUE;
}

static gboolean is_utf16_line(const char *bytes, gsize length, gsize *start)
{
  /* The previous line's end leaves its zero byte. */
  *start = has_shape(bytes, length, "0");
  *start += has_mark(bytes + *start, length - *start, "\xff\xfe", 2) ? 2 : 0;
  length -= *start;
  return has_shape(bytes + *start, length, length > 4 ? "x0x0" : "x0");
}

const char *tm_text_wide_encoding(const char *bytes, gsize length, TmTextKind kind, gsize *start)
{
  static const struct {
    const char *name, *mark, *shape;
    gsize width;
  } WIDE[] = {
      {"UTF-32LE", "\xff\xfe\0\0", "x000x000", 4},
      {"UTF-32BE", "\0\0\xfe\xff", "000x000x", 4},
      {"UTF-16LE", "\xff\xfe", "x0x0x0", 2},
      {"UTF-16BE", "\xfe\xff", "0x0x0x", 2},
  };
  if (kind == TM_TEXT_LOG_LINE && is_utf16_line(bytes, length, start))
    return "UTF-16LE";
  for (gsize i = 0; i < G_N_ELEMENTS(WIDE); i++) {
    *start = has_mark(bytes, length, WIDE[i].mark, WIDE[i].width) ? WIDE[i].width : 0;
    if ((kind == TM_TEXT_IMPORT && (*start || has_shape(bytes, length, WIDE[i].shape))) ||
        (kind == TM_TEXT_SETTINGS && *start == 2))
      return WIDE[i].name;
  }
  *start = has_mark(bytes, length, "\xef\xbb\xbf", 3) ? 3 : 0;
  return NULL;
}

char *tm_text_from_bytes(const char *bytes, gsize length, TmTextKind kind, gsize *text_length)
{
  gsize start = 0, read = 0;
  const char *encoding = tm_text_wide_encoding(bytes, length, kind, &start);
  /* Editors have been known to add a second mark. */
  while (!encoding && start > 0)
    encoding = tm_text_wide_encoding(bytes += start, length -= start, kind, &start);
  if (!encoding && kind == TM_TEXT_SETTINGS && length > 0 && memchr(bytes, '\0', length))
    return NULL;
  if (!encoding && !g_utf8_validate_len(bytes, length, NULL))
    encoding = kind == TM_TEXT_SETTINGS ? "WINDOWS-1252" : kind == TM_TEXT_TITLE ? "LATIN1" : NULL;
  if (encoding) /* Only a line may end within a character. */
    return g_convert(bytes + start, (gssize)(length - start), "UTF-8", encoding,
                     kind == TM_TEXT_LOG_LINE ? &read : NULL, text_length, NULL);
  char *text = g_utf8_make_valid(length > 0 ? bytes : "", (gssize)length);
  if (text_length)
    *text_length = strlen(text);
  return text;
}

int tm_text_columns(const char *text)
{
  int width = 0;
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = g_utf8_get_char(text);
    width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
  }
  return width;
}
