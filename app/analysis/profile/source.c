#include "analysis/profile/source.h"

#include "core/error.h"
#include "core/text.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>

enum {
  MAX_FILE_MB = 32,
  LINES_BEFORE = 100,
  LINES_AFTER = 300,
  MAX_LINE_BYTES = 400,
};

static void append_line(GString *text, guint number, const char *line, gsize length)
{
  if (length > 0 && line[length - 1] == '\r')
    length--;
  g_autofree char *valid =
      tm_text_from_bytes(line, MIN(length, MAX_LINE_BYTES), TM_TEXT_SOURCE, NULL);
  g_strdelimit(valid, "\r", ' ');
  g_string_append_printf(text, "%s%5u  %s%s", text->len ? "\n" : "", number, valid,
                         length > MAX_LINE_BYTES ? "…" : "");
}

static TmSourceFile *cut_out(const char *contents, gsize size, guint32 wanted)
{
  TmSourceFile *source = g_new0(TmSourceFile, 1);
  GString *text = g_string_new(NULL);
  guint32 first = wanted > LINES_BEFORE ? wanted - LINES_BEFORE : 1;
  source->marked_line = -1;
  const char *end = contents + size;
  const char *line = contents;
  for (guint32 number = 1; line < end && number <= (guint64)wanted + LINES_AFTER; number++) {
    const char *newline = memchr(line, '\n', end - line);
    if (number >= first)
      append_line(text, number, line, (newline ? newline : end) - line);
    if (number == wanted)
      source->marked_line = (int)(number - first);
    line = newline ? newline + 1 : end;
  }
  source->text = g_string_free(text, FALSE);
  return source;
}

TmSourceFile *tm_source_read(const TmSession *session, guint32 method, GError **error)
{
  const TmMethod *details = tm_session_method(session, method);
  g_autofree char *path = session->working_folder && !g_path_is_absolute(details->file)
                              ? g_build_filename(session->working_folder, details->file, NULL)
                              : g_strdup(details->file);
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
    g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                _("There is no file “%s” on this computer. Sessions do not hold source code."),
                details->file);
    return NULL;
  }
  if (status.st_size > MAX_FILE_MB * 1000000) {
    g_set_error(error, TM_ERROR, TM_ERROR_LIMIT, _("Source files over %d MB are not shown."),
                MAX_FILE_MB);
    return NULL;
  }
  g_autofree char *contents = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &contents, &size, error))
    return NULL;
  TmSourceFile *source = cut_out(contents, size, details->line);
  source->is_newer =
      session->started_at > 0 && status.st_mtime > session->started_at / G_USEC_PER_SEC;
  return source;
}

void tm_source_free(TmSourceFile *source)
{
  g_free(source->text);
  g_free(source);
}
