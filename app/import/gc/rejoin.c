#include "import/gc/rejoin.h"

#include <string.h>

#define MIN_WIDTH 40
#define MAX_WIDTH 16384 /* Docker's */

static gssize count(const char *text, char wanted)
{
  gssize found = 0;
  for (; (text = strchr(text, wanted)); text++)
    found++;
  return found;
}

static gboolean has_pair(const char *text, const char *key)
{
  const char *found = strstr(text, key);
  const char *next = found ? found + strlen(key) + strspn(found + strlen(key), "\" ") : "";
  return *next == ':' || *next == '=';
}

/* Unlike the lines of `pp`, it has several pairs and leaves their Hash open. */
static gboolean begins_divided_line(const TmTextLine *line)
{
  if (line->length < MIN_WIDTH || line->length > MAX_WIDTH || line->continues || line->last)
    return FALSE;
  const char *brace = strchr(line->text, '{');
  const char *comma = brace ? strchr(brace, ',') : NULL;
  return comma && comma[1 + strspn(comma + 1, " ")] && count(brace, '{') > count(brace, '}') &&
         (has_pair(brace, "GC_FLAGS") || has_pair(brace, "GC_TIME"));
}

static gboolean pass_on(TmRejoiner *rejoiner, TmTextLine line, GError **error)
{
  char *text = rejoiner->rest->str;
  char kept = text[line.length];
  text[line.length] = '\0';
  line.text = text;
  line.number = rejoiner->number;
  gboolean passed = rejoiner->func(&line, rejoiner->data, error);
  text[line.length] = kept;
  g_string_erase(rejoiner->rest, 0, (gssize)line.length);
  return passed;
}

gboolean tm_rejoin_line(const TmTextLine *line, gpointer data, GError **error)
{
  TmRejoiner *rejoiner = data;
  if (!rejoiner->width && !begins_divided_line(line))
    return rejoiner->func(line, rejoiner->data, error);

  /* A terminal may drop a space at the end of a line. */
  gboolean is_full = !rejoiner->width || ABS((gssize)(line->length - rejoiner->width)) <= 1;
  if (!rejoiner->width) {
    rejoiner->width = line->length;
    rejoiner->number = line->number;
  }
  GString *rest = g_string_append_len(rejoiner->rest, line->text, (gssize)line->length);
  const char *comma = strrchr(rest->str, ',');
  if (is_full && !line->last && rest->len <= 2 * MAX_WIDTH) {
    TmTextLine piece = {.length = comma ? comma + 1 - rest->str : 0, .continues = TRUE};
    gboolean passed = pass_on(rejoiner, piece, error);
    rejoiner->number = line->number;
    return passed;
  }
  rejoiner->width = 0;
  return pass_on(rejoiner, (TmTextLine){NULL, rest->len, 0, line->continues, line->last}, error);
}

gboolean tm_rejoin_finish(TmRejoiner *rejoiner, GError **error)
{
  return !rejoiner->width || pass_on(rejoiner, (TmTextLine){.length = rejoiner->rest->len}, error);
}
