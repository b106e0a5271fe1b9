#include "import/decode/unwrap.h"

#include "core/text.h"
#include "import/decode/bounds.h"

#include <string.h>

#define PIECE_SIZE (2 * TM_BLOCK_SIZE)
#define ESC '\033'

/* The bytes that end a line or may begin something that unescape() replaces. */
#define SPECIAL "\n\r\\\033&#^\xc2\xe2"

static const struct {
  const char *from;
  char to;
} SPELLINGS[] = {
    {"#012", '\n'}, {"#015", '\r'}, {"#011", '\t'},  {"#033", ESC},   {"^[", ESC},
    {"&gt;", '>'},  {"&amp;", '&'}, {"&quot;", '"'}, {"&nbsp;", ' '}, {"\xc2\xa0", ' '},
    {"“", '"'},     {"”", '"'},     {"\\_", '_'},
};

static int read_hex(const char *text, int digits)
{
  int value = 0;
  for (int i = 0; i < digits; i++) {
    if (!g_ascii_isxdigit(text[i]))
      return -1;
    value = value * 16 + g_ascii_xdigit_value(text[i]);
  }
  return value;
}

/* A string that is quoted again has its backslashes doubled, so any number of them will do. */
static char read_backslash_escape(const char **cursor)
{
  static const char LETTERS[] = "nrte\"";
  const char *letter = *cursor + strspn(*cursor, "\\");
  const char *known = *letter ? strchr(LETTERS, *letter) : NULL;
  int digits = *letter == 'u' ? 4 : *letter == 'x' ? 2 : 0;
  int code = digits ? read_hex(letter + 1, digits) : -1;
  if (known) {
    *cursor = letter + 1;
    return "\n\r\t\033\""[known - LETTERS];
  }
  if (code > 0) {
    *cursor = letter + 1 + digits;
    return code < 0x80 ? (char)code : ' ';
  }
  *cursor = letter;
  return '\\';
}

static char read_character(const char **cursor)
{
  char first = **cursor;

  for (gsize i = 0; !g_ascii_isalnum(first) && i < G_N_ELEMENTS(SPELLINGS); i++)
    if (first == SPELLINGS[i].from[0] && g_str_has_prefix(*cursor, SPELLINGS[i].from)) {
      *cursor += strlen(SPELLINGS[i].from);
      return SPELLINGS[i].to;
    }
  (*cursor)++;
  return first ? first : ' ';
}

/* `text` follows the escape character. */
static const char *skip_terminal_sequence(const char *text)
{
  if (*text == '(')
    return text + (text[1] ? 2 : 1);
  if (*text != '[')
    return text;
  text += 1 + strspn(text + 1, "0123456789;:?");
  return text + g_ascii_isalpha(*text);
}

/* Works in place and returns the new end. Every kind of line end becomes "\n", as does the quote
 * that ends a string of several lines. That has one backslash fewer than the string's "\n". */
static char *unescape(char *text, const char *end, gboolean quoted)
{
  char *out = text;
  char previous = '\0';
  gssize closing_quote = 0; /* its length, once there has been a line end */
  for (const char *in = text; in < end;) {
    const char *start = in;
    char c = *in == '\\' && quoted ? read_backslash_escape(&in) : read_character(&in);
    if (c == '\n' && *start == '\\') {
      closing_quote = in - start - 1;
    } else if (c == '"' && in - start == closing_quote) {
      closing_quote = 0;
      c = '\r';
    }
    if (c == ESC)
      in = skip_terminal_sequence(in);
    else if (c != '\n' || previous != '\r')
      *out++ = c == '\r' ? '\n' : c;
    previous = c;
  }
  *out = '\0';
  return out;
}

/* Tells a string's escapes from the backslashes of a Windows path. */
static gboolean has_string_escapes(const char *text)
{
  const char *first = strstr(text, "\\n");
  if (first && (!g_ascii_islower(first[2]) || strstr(first + 2, "\\n")))
    return TRUE;
  return strstr(text, "\\\"") || strstr(text, "\\u00") || strstr(text, "\\e[") ||
         strstr(text, "\\x1");
}

static char *find_closing_quote(char *text)
{
  for (; *text && *text != '"'; text++)
    if (*text == '\\' && text[1])
      text++;
  return *text ? text : NULL;
}

static gboolean mentions_gc_data(const char *text, gsize length)
{
  return memmem(text, length, "GC_", 3) || memmem(text, length, "gc_time", 7) ||
         memmem(text, length, "Time(", 5);
}

/* Narrows a JSON log entry to its message, so that its braces are not taken for a record's. */
static gboolean narrow_to_message(char **text, char **end, const char *envelope[2])
{
  static const char *const KEYS[] = {
      "\"log\":", "\"message\":", "\"msg\":", "\"MESSAGE\":", "\"textPayload\":", "\"body\":"};
  if (!g_str_has_prefix(*text, "{\"") || strstr(*text, "GC_TIME\":"))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++) {
    char *key = strstr(*text, KEYS[i]);
    char *open = key ? key + strlen(KEYS[i]) + strspn(key + strlen(KEYS[i]), " ") : NULL;
    char *close = open && *open == '"' ? find_closing_quote(open + 1) : NULL;
    if (close && !mentions_gc_data(*text, open - *text) && !mentions_gc_data(close, *end - close)) {
      envelope[0] = *text;
      envelope[1] = close + 1;
      *text = open + 1;
      *end = close;
      *open = *close = '\0';
      return TRUE;
    }
  }
  return FALSE;
}

typedef struct {
  TmLineFunc func;
  gpointer data;
  gboolean within_line; /* its first piece has been delivered */
} Consumer;

/* `whole` describes the text between `text` and `end`, which may unfold into several lines. */
static gboolean deliver(const Consumer *consumer, char *text, char *end, gboolean escaped,
                        TmTextLine whole, GError **error)
{
  /* The final NUL completes a piece that was divided within a character. */
  gsize length = end - text + 1, start = 0;
  g_autofree char *decoded =
      escaped && tm_text_wide_encoding(text, length, TM_TEXT_LOG_LINE, &start)
          ? tm_text_from_bytes(text, length, TM_TEXT_LOG_LINE, &length)
          : NULL;
  if (decoded) {
    text = decoded;
    end = decoded + length;
  }
  gboolean quoted = narrow_to_message(&text, &end, whole.envelope) || consumer->within_line;
  if (escaped) {
    end = unescape(text, end, quoted || has_string_escapes(text));
    for (char *stop; (stop = memchr(text, '\n', end - text)); text = stop + 1) {
      *stop = '\0';
      TmTextLine line = {text, stop - text, whole.number,
                         .envelope = {g_steal_pointer(&whole.envelope[0]), whole.envelope[1]}};
      if (!consumer->func(&line, consumer->data, error))
        return FALSE;
      if (stop + 1 == end)
        return TRUE;
    }
  }
  whole.text = text;
  whole.length = end - text;
  return consumer->func(&whole, consumer->data, error);
}

/* Returns the line's end, or the end of the data. */
static char *find_line_end(const TmInput *input, gboolean *escaped)
{
  char *limit = input->data + input->length;
  char *end = input->data + strcspn(input->data, SPECIAL);
  *escaped = end < limit && *end != '\n' && *end != '\r';
  if (*escaped)
    while ((end += strcspn(end, "\n\r")) < limit && !*end)
      end++;
  return end;
}

static gboolean ends_report_row(const char *end)
{
  return *end == ' ' && strspn(end - 12, "0123456789") == 12;
}

/* Where to divide a long line so that no row, and no key and its value, are parted. */
static char *find_division(char *text, char *limit)
{
  char *earliest = MAX(text, limit - PIECE_SIZE) + 12;
  char *fallback = NULL;
  for (char *end = limit - 1; end > earliest; end--) {
    if (end[-1] == 'n' && end[-2] == '\\')
      return end;
    if (!fallback && (end[-1] == ',' || ends_report_row(end)))
      fallback = end;
    if (fallback && fallback - end > 2048)
      break;
  }
  return fallback;
}

/* Finds the end of the next line or piece, reading more as needed. */
static char *find_end(TmInput *input, gboolean *escaped, TmTextLine *line, GError **error)
{
  for (;;) {
    char *limit = input->data + input->length;
    char *end = find_line_end(input, escaped);
    /* A line end is known only with the byte after it, because of CRLF. */
    if (end + 1 < limit || input->at_end) {
      line->last = end == limit;
      return end;
    }
    if (end == limit && input->length >= PIECE_SIZE && (end = find_division(input->data, limit))) {
      line->continues = TRUE;
      return end;
    }
    if (input->length > TM_MAX_LINE_BYTES) {
      tm_refuse(TM_LIMIT_LINE, error);
      return NULL;
    }
    if (!tm_input_fill(input, MIN(2 * input->length, TM_MAX_LINE_BYTES) + 1, error))
      return NULL;
  }
}

gboolean tm_unwrap_lines(TmInput *input, TmLineFunc func, gpointer data, GError **error)
{
  Consumer consumer = {func, data};
  for (guint64 number = 1; input->length || !input->at_end;) {
    TmTextLine line = {.number = number};
    gboolean escaped = FALSE;
    char *end = find_end(input, &escaped, &line, error);
    if (!end)
      return tm_fail_at_line(number, error);

    gsize ending = line.continues || line.last ? 0 : end[0] == '\r' && end[1] == '\n' ? 2 : 1;
    char kept = *end;
    *end = '\0';
    if (!deliver(&consumer, input->data, end, escaped, line, error))
      return tm_fail_at_line(number, error);
    *end = kept;
    consumer.within_line = line.continues;
    tm_input_skip(input, end - input->data + ending);
    number += ending > 0;
  }
  return TRUE;
}
