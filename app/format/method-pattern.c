#include "format/method-pattern.h"

#include <stddef.h>
#include <string.h>

static const char SPACES[] = " \t\r\n\v\f";

static bool is_upper(char c)
{
  return c >= 'A' && c <= 'Z';
}

static bool is_digit(char c)
{
  return c >= '0' && c <= '9';
}

static bool is_non_ascii(char c)
{
  return (unsigned char)c >= 0x80;
}

static const char *skip_word(const char *text)
{
  while (is_upper(*text) || (*text >= 'a' && *text <= 'z') || is_digit(*text) || *text == '_' ||
         *text == '*' || is_non_ascii(*text))
    text++;
  return text;
}

static bool is_class_path(const char *text)
{
  for (;;) {
    if (!is_upper(*text) && *text != '*' && !is_non_ascii(*text))
      return false;
    text = skip_word(text);
    if (strncmp(text, "::", 2) != 0)
      return *text == '\0';
    text += 2;
  }
}

static bool is_method_name(const char *text)
{
  static const char *const operators[] = {
      "+",  "-",  "\\*", "\\*\\*", "/",  "%",  "&",  "|", "^", "<<", ">>", "<",  "<=",  ">",
      ">=", "==", "===", "<=>",    "!=", "=~", "!~", "!", "~", "+@", "-@", "[]", "[]=", "`"};
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
    if (strcmp(text, operators[i]) == 0)
      return true;

  const char *end = skip_word(text);
  if (end == text || is_digit(*text))
    return false;
  return *end == '\0' || (strchr("?!=", *end) && end[1] == '\0');
}

static size_t trimmed_length(const char *text, size_t length)
{
  while (length > 0 && strchr(SPACES, text[length - 1]))
    length--;
  return length;
}

static char *find_last_scope(char *text)
{
  char *last = NULL;
  for (char *at = strstr(text, "::"); at; at = strstr(at + 2, "::"))
    last = at;
  return last;
}

TmPatternFault tm_pattern_parse(const char *text, TmPattern *pattern)
{
  memset(pattern, 0, sizeof *pattern);
  text += strspn(text, SPACES);
  size_t length = trimmed_length(text, strlen(text));
  if (length >= 2 && strncmp(text + length - 2, "()", 2) == 0)
    length = trimmed_length(text, length - 2);
  if (length == 0)
    return TM_PATTERN_EMPTY;
  if (length >= TM_PATTERN_MAX)
    return TM_PATTERN_TOO_LONG;

  char copy[TM_PATTERN_MAX] = {0};
  memcpy(copy, text, length);
  if (strpbrk(copy, "()"))
    return TM_PATTERN_ARGUMENTS;
  if (strpbrk(copy, SPACES))
    return TM_PATTERN_INNER_SPACE;

  char *owner = strncmp(copy, "::", 2) == 0 ? copy + 2 : copy;
  char *method = owner;
  char *separator = strpbrk(owner, "#.");
  if (separator) {
    pattern->kind = *separator == '#' ? TM_PATTERN_INSTANCE : TM_PATTERN_SINGLETON;
    method = separator + 1;
  } else {
    separator = find_last_scope(owner);
    if (separator)
      method = separator + 2;
  }

  if (separator) {
    *separator = '\0';
    if (*owner == '\0')
      return TM_PATTERN_NO_CLASS;
    if (!is_class_path(owner))
      return TM_PATTERN_BAD_CLASS;
    memcpy(pattern->owner, owner, strlen(owner) + 1);
  }
  if (*method == '\0')
    return TM_PATTERN_NO_METHOD;
  if (!is_method_name(method))
    return TM_PATTERN_BAD_METHOD;
  memcpy(pattern->method, method, strlen(method) + 1);
  return TM_PATTERN_OK;
}

TmPatternFault tm_collector_parse(const char *text, TmPattern *pattern)
{
  text += strspn(text, SPACES);
  if (strncmp(text, TM_LABEL_PREFIX, strlen(TM_LABEL_PREFIX)) != 0)
    return tm_pattern_parse(text, pattern);
  *pattern = (TmPattern){TM_PATTERN_LABEL};
  if (trimmed_length(text, strlen(text)) >= TM_PATTERN_MAX)
    return TM_PATTERN_TOO_LONG;
  text += strlen(TM_LABEL_PREFIX);
  text += strspn(text, SPACES);
  memcpy(pattern->method, text, trimmed_length(text, strlen(text)));
  return pattern->method[0] ? TM_PATTERN_OK : TM_PATTERN_NO_LABEL;
}

bool tm_label_to_pattern(const char *label, char name[TM_PATTERN_MAX])
{
  char *end = stpcpy(name, TM_LABEL_PREFIX);
  for (const char *at = label; *at; at++) {
    if (end + (*at == '*') + 1 >= name + TM_PATTERN_MAX)
      return false;
    if (*at == '*')
      *end++ = '\\';
    *end++ = *at;
  }
  *end = '\0';
  TmPattern pattern;
  return tm_collector_parse(name, &pattern) == TM_PATTERN_OK &&
         tm_glob_matches(pattern.method, label);
}

bool tm_glob_matches(const char *glob, const char *text)
{
  const char *retry_glob = NULL;
  const char *retry_text = NULL;
  while (*text) {
    bool escaped = glob[0] == '\\' && glob[1] == '*';
    if (*glob == '*') {
      retry_glob = ++glob;
      retry_text = text;
    } else if (glob[escaped] == *text) {
      glob += escaped + 1;
      text++;
    } else if (retry_glob) {
      glob = retry_glob;
      text = ++retry_text;
    } else {
      return false;
    }
  }
  return glob[strspn(glob, "*")] == '\0';
}

bool tm_glob_has_wildcard(const char *glob)
{
  for (const char *at = strchr(glob, '*'); at; at = strchr(at + 1, '*'))
    if (at == glob || at[-1] != '\\')
      return true;
  return false;
}

static unsigned least(unsigned a, unsigned b)
{
  return a < b ? a : b;
}

unsigned tm_glob_distance(const char *glob, const char *text, unsigned limit)
{
  unsigned row[TM_PATTERN_MAX + 1] = {0};
  size_t length = strlen(glob);
  for (size_t i = 1; i <= length; i++)
    row[i] = row[i - 1] + (glob[i - 1] == '*' ? 0 : 2);

  for (; *text; text++) {
    unsigned diagonal = row[0];
    unsigned best = row[0] += 2;
    for (size_t i = 1; i <= length; i++) {
      char letter = glob[i - 1];
      unsigned change = letter == *text ? 0 : (letter | 0x20) == (*text | 0x20) ? 1 : 2;
      unsigned gap = least(row[i], row[i - 1]);
      unsigned above = row[i];
      row[i] = letter == '*' ? gap : least(diagonal + change, gap + 2);
      diagonal = above;
      best = least(best, row[i]);
    }
    if (best >= limit)
      return limit;
  }
  return row[length];
}
