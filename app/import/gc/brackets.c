#include "import/gc/brackets.h"

#include "import/decode/bounds.h"

#include <string.h>

gboolean tm_brackets_open(TmBrackets *brackets, const char *at, GError **error)
{
  if (*at == '{') {
    brackets->braces++;
  } else {
    char next = at[1 + strspn(at + 1, " \t")];
    /* What is left of a colour once its escape character has been stripped. */
    if (g_ascii_isdigit(next) && at[1 + strspn(at + 1, "0123456789;")] == 'm')
      return TRUE;
    if (!next || next == '{' || next == '[')
      brackets->lists++;
    else
      brackets->others++;
  }
  return ++brackets->nesting <= TM_MAX_NESTING || tm_refuse(TM_LIMIT_NESTING, error);
}

void tm_brackets_close(TmBrackets *brackets, char bracket)
{
  brackets->nesting -= brackets->nesting > 0;
  if (bracket == '}')
    brackets->braces--;
  else if (brackets->others)
    brackets->others--;
  else if (brackets->lists)
    brackets->lists--;
}

void tm_brackets_end_line(TmBrackets *brackets, const char *text, gsize length)
{
  brackets->others = 0;
  if (length == 0 || !strchr("[{:", text[length - 1]))
    brackets->nesting = 0;
}
