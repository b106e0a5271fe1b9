#include "analysis/profile/frame-filter.h"

#include "analysis/profile/state-choice.h"
#include "core/library-path.h"
#include "core/method-name.h"

#include <string.h>

struct TmFrameFilter {
  const TmSession *session;
  guint8 *answers; /* a TmAnswer for each method */
  GArray *methods; /* TmPattern */
  GPtrArray *classes, *files, *gems;
  GHashTable *library_dirs;
  gboolean hide_libraries;
  gboolean knows_files; /* so a method without one is written in C */
};

static void add_file_globs(TmFrameFilter *filter, const char *pattern)
{
  const char *path = g_str_has_prefix(pattern, "./") ? pattern + 2 : pattern;
  const char *contents = g_str_has_suffix(path, "/") ? "*" : "/*";
  g_ptr_array_add(filter->files, g_strdup(path));
  g_ptr_array_add(filter->files, g_strconcat(path, contents, NULL));
  g_ptr_array_add(filter->files, g_strconcat("*/", path, NULL));
  g_ptr_array_add(filter->files, g_strconcat("*/", path, contents, NULL));
}

static void add_row(TmFrameFilter *filter, const TmFilter *row)
{
  g_autofree char *text = g_strstrip(g_strdup(row->pattern));
  TmPattern pattern;
  if (!row->enabled || *text == '\0')
    return;
  switch (row->kind) {
  case TM_FILTER_METHOD:
    if (tm_pattern_parse(text, &pattern) == TM_PATTERN_OK)
      g_array_append_val(filter->methods, pattern);
    break;
  case TM_FILTER_CLASS:
    g_ptr_array_add(filter->classes, g_strdup(g_str_has_prefix(text, "::") ? text + 2 : text));
    break;
  case TM_FILTER_FILE:
    add_file_globs(filter, text);
    break;
  case TM_FILTER_GEM:
    g_ptr_array_add(filter->gems, g_steal_pointer(&text));
    break;
  }
}

gboolean tm_session_knows_files(const TmSession *session)
{
  for (guint i = 0; i < session->methods->len; i++)
    if (tm_session_method(session, i)->file)
      return TRUE;
  return FALSE;
}

static void survey_session(TmFrameFilter *filter, const TmSession *session)
{
  for (guint i = 0; i < session->processes->len; i++)
    for (char **dir = tm_session_process(session, i)->library_dirs; dir && *dir; dir++)
      if (**dir)
        g_hash_table_add(filter->library_dirs, g_build_filename(*dir, "/", NULL));
  filter->knows_files = tm_session_knows_files(session);
}

TmFrameFilter *tm_frame_filter_new(const TmSession *session, const TmSettings *settings)
{
  if (!settings)
    return NULL;
  g_autoptr(TmFrameFilter) filter = g_new(TmFrameFilter, 1);
  *filter = (TmFrameFilter){
      .session = session,
      .answers = g_new0(guint8, session->methods->len),
      .methods = g_array_new(FALSE, FALSE, sizeof(TmPattern)),
      .classes = g_ptr_array_new_with_free_func(g_free),
      .files = g_ptr_array_new_with_free_func(g_free),
      .gems = g_ptr_array_new_with_free_func(g_free),
      .library_dirs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .hide_libraries = settings->hide_libraries,
  };
  for (guint i = 0; i < settings->filters->len; i++)
    add_row(filter, tm_settings_filter(settings, i));
  if (!filter->hide_libraries &&
      filter->methods->len + filter->classes->len + filter->files->len + filter->gems->len == 0)
    return NULL;
  survey_session(filter, session);
  return g_steal_pointer(&filter);
}

void tm_frame_filter_free(TmFrameFilter *filter)
{
  g_free(filter->answers);
  g_array_unref(filter->methods);
  g_ptr_array_unref(filter->classes);
  g_ptr_array_unref(filter->files);
  g_ptr_array_unref(filter->gems);
  g_hash_table_unref(filter->library_dirs);
  g_free(filter);
}

static char *path_in_library(const TmFrameFilter *filter, const char *path)
{
  gsize longest = 0;
  GHashTableIter dirs;
  gpointer dir = NULL;
  g_hash_table_iter_init(&dirs, filter->library_dirs);
  while (g_hash_table_iter_next(&dirs, &dir, NULL))
    if (g_str_has_prefix(path, dir))
      longest = MAX(longest, strlen(dir));
  return longest ? g_strdup(path + longest) : tm_path_in_usual_library(path);
}

static gboolean any_matches(const GPtrArray *globs, const char *text)
{
  for (guint i = 0; text && i < globs->len; i++)
    if (tm_glob_matches(globs->pdata[i], text))
      return TRUE;
  return FALSE;
}

static gboolean hides_gem(const TmFrameFilter *filter, const char *path)
{
  g_autofree char *gem = tm_path_get_gem(path);
  if (gem)
    return any_matches(filter->gems, gem);

  /* A default gem, such as json, is json.rb and json/ in the standard library. */
  g_autofree char *inner = path_in_library(filter, path);
  if (inner)
    inner[strcspn(inner, "./")] = '\0';
  return any_matches(filter->gems, inner);
}

static gboolean hides_file(const TmFrameFilter *filter, const char *path)
{
  if (!path)
    return filter->hide_libraries && filter->knows_files;
  if (filter->hide_libraries) {
    g_autofree char *inner = path_in_library(filter, path);
    if (inner || tm_path_is_library(path))
      return TRUE;
  }
  return any_matches(filter->files, path) || (filter->gems->len > 0 && hides_gem(filter, path));
}

static gboolean hides_name(const TmFrameFilter *filter, const char *name)
{
  g_auto(TmMethodName) parts = tm_method_name_split(name);
  for (guint i = 0; i < filter->methods->len; i++)
    if (tm_method_name_matches(&parts, &g_array_index(filter->methods, TmPattern, i)))
      return TRUE;
  return any_matches(filter->classes, parts.owner);
}

gboolean tm_frame_filter_hides(TmFrameFilter *filter, guint32 method)
{
  if (!filter || method == TM_METHOD_TOP || method == TM_METHOD_GC)
    return FALSE;
  if (filter->answers[method] == TM_UNKNOWN) {
    const TmMethod *details = tm_session_method(filter->session, method);
    gboolean hidden = !tm_method_is_wait(details) &&
                      (hides_name(filter, details->compiled ? details->compiled : details->name) ||
                       hides_file(filter, details->file));
    filter->answers[method] = hidden ? TM_YES : TM_NO;
  }
  return filter->answers[method] == TM_YES;
}
