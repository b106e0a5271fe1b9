#include "analysis/profile/source.h"

#include "analysis/profile/source-margin.h"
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
  LONGEST_METHOD = 2000, /* a line further from its definition is shown without that */
};

static char *format_line(guint number, const char *line, gsize length)
{
  if (length > 0 && line[length - 1] == '\r')
    length--;
  g_autofree char *valid =
      tm_text_from_bytes(line, MIN(length, MAX_LINE_BYTES), TM_TEXT_SOURCE, NULL);
  g_strdelimit(valid, "\r", ' ');
  /* A text view would begin a line there, and so part the figures from their lines. */
  for (char *separator = valid; (separator = strstr(separator, "\u2029"));)
    memset(separator, ' ', strlen("\u2029"));
  return g_strdup_printf("%5u  %s%s", number, valid, length > MAX_LINE_BYTES ? "…" : "");
}

static void clear_line(gpointer line)
{
  g_free(((TmSourceLine *)line)->figures);
}

/* Returns the text of each line. */
static GPtrArray *cut_out(TmSourceFile *source, const char *contents, gsize size, guint32 defined,
                          guint32 wanted)
{
  GPtrArray *texts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  guint32 earliest = wanted - defined < LONGEST_METHOD ? defined : wanted;
  guint32 first = earliest > LINES_BEFORE ? earliest - LINES_BEFORE : 1;
  source->marked_line = -1;
  source->lines = g_array_new(FALSE, FALSE, sizeof(TmSourceLine));
  g_array_set_clear_func(source->lines, clear_line);
  const char *end = contents + size;
  const char *line = contents;
  for (guint32 number = 1; line < end && number <= (guint64)wanted + LINES_AFTER; number++) {
    const char *newline = memchr(line, '\n', end - line);
    if (number >= first) {
      g_ptr_array_add(texts, format_line(number, line, (newline ? newline : end) - line));
      g_array_append_vals(source->lines, &(TmSourceLine){number}, 1);
    }
    if (number == wanted)
      source->marked_line = (int)(number - first);
    line = newline ? newline + 1 : end;
  }
  return texts;
}

static char *read_file(const TmSession *session, const TmMethod *details, gsize *size,
                       gboolean *is_newer, GError **error)
{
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
  *is_newer = session->started_at > 0 && status.st_mtime > session->started_at / G_USEC_PER_SEC;
  char *contents = NULL;
  return g_file_get_contents(path, &contents, size, error) ? contents : NULL;
}

static char *describe_margin(const TmStackView *view)
{
  const char *caveat = tm_describe_line_accuracy(view->session);
  return g_strjoin(
      " ",
      view->has_allocations
          ? _("Total and Allocations include all that a line calls, and Self only C methods.")
          : _("Total includes all that a line calls, and Self only C methods."),
      caveat, NULL);
}

TmSourceFile *tm_source_read(const TmSession *session, TmStackView *view, guint32 method,
                             guint32 line, TmProgress *progress, GError **error)
{
  const TmMethod *details = tm_session_method(session, method);
  gsize size = 0;
  gboolean is_newer = FALSE;
  g_autofree char *contents = read_file(session, details, &size, &is_newer, error);
  if (!contents)
    return NULL;
  g_autoptr(GError) no_lines = NULL;
  g_autoptr(TmLineProfile) profile = NULL;
  if (view && tm_session_check_lines(session, &no_lines)) {
    profile = tm_line_profile_new(view, NULL, progress, error);
    if (!profile)
      return NULL;
    line = line ? line : tm_find_hottest_line(view, method);
  }

  TmSourceFile *source = g_new0(TmSourceFile, 1);
  source->is_newer = is_newer;
  g_autoptr(GPtrArray) texts =
      cut_out(source, contents, size, details->line, line ? line : details->line);
  if (profile)
    tm_source_add_margin(source, texts, profile, details->file);
  source->note = profile ? describe_margin(view) : g_strdup(no_lines ? no_lines->message : NULL);
  source->text = texts->len ? g_strjoinv("\n", (char **)texts->pdata) : g_strdup("");
  return source;
}

void tm_source_free(TmSourceFile *source)
{
  g_free(source->text);
  g_free(source->heading);
  g_free(source->note);
  g_array_unref(source->lines);
  g_free(source);
}
