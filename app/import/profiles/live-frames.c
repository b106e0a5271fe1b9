#include "import/profiles/live-frames.h"

#include "core/template-name.h"
#include "import/profiles/profile-parts.h"

#include <string.h>

#define C_SUFFIX " [c function]"
#define NO_FILE "(unknown)"
#define SEPARATOR " - "

guint32 tm_intern_live_frame(TmSession *session, const char *name, const char *file, double line)
{
  g_autofree char *bare = name && g_str_has_suffix(name, C_SUFFIX)
                              ? g_strndup(name, strlen(name) - strlen(C_SUFFIX))
                              : NULL;
  gboolean has_file = !bare && g_strcmp0(file, NO_FILE) != 0 && g_strcmp0(file, "unknown") != 0;
  guint32 index = tm_intern_frame(session, bare ? bare : name, has_file ? file : NULL, NAN);
  TmMethod *method = tm_session_method(session, index);
  if (method->file && !tm_method_is_template_file(method) && line >= 1 && line <= G_MAXINT32 &&
      (!method->line || line < method->line))
    method->line = (guint32)line;
  return index;
}

static gboolean ends_with(const char *start, const char *end, const char *suffix)
{
  gsize length = strlen(suffix);
  return (gsize)(end - start) >= length && memcmp(end - length, suffix, length) == 0;
}

gboolean tm_rbspy_frame_parse(const char *text, gsize length, TmRbspyFrame *frame)
{
  const char *end = text + length;
  const char *separator = g_strstr_len(text, (gssize)length, SEPARATOR);
  if (!separator)
    return FALSE;
  /* The method may be the minus sign, as in "block in - - a.rb:1". */
  if (end - separator > 4 && memcmp(separator + 2, SEPARATOR, strlen(SEPARATOR)) == 0)
    separator += 2;

  const char *file = separator + strlen(SEPARATOR), *digits = end;
  while (digits > file && g_ascii_isdigit(digits[-1]))
    digits--;
  const char *lead = ends_with(file, digits, ":") ? ":" : " line ";
  gboolean has_line = digits < end && ends_with(file, digits, lead);
  const char *file_end = has_line ? digits - strlen(lead) : end;
  *frame = (TmRbspyFrame){separator - text, file, file_end - file,
                          has_line ? (double)g_ascii_strtoull(digits, NULL, 10) : NAN};
  return has_line || ends_with(file, end, NO_FILE) || ends_with(file, end, ".rb");
}
