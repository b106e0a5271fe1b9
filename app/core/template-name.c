#include "core/template-name.h"

#include "core/library-path.h"
#include "core/method-name.h"

#include <string.h>

#define RAILS_VIEWS "app/views/"
#define INLINE "inline template"

typedef struct {
  char *enclosure; /* "block in " and the like, or empty */
  char *stem;      /* Rails' spelling of the path, with _ for all but a to z; empty for Tilt */
} Compiled;

static void clear_compiled(Compiled *compiled)
{
  g_free(compiled->enclosure);
  g_free(compiled->stem);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, clear_compiled)

/* Rails writes _PATH__HASH_ID, with _ for a minus sign, and Tilt __tilt_ID. */
static gboolean parse_compiled(const char *name, Compiled *compiled)
{
  static const char expression[] = "^((?:(?:block|rescue|ensure)(?: \\(\\d+ levels\\))? in )*)"
                                   "(?:.*[#.])?(?:__tilt_\\d+|_([a-z_]*[a-z])_{2,}\\d{5,}_\\d+)$";
  static GRegex *regex;
  gsize length = strlen(name);
  if (length == 0 || !g_ascii_isdigit(name[length - 1]) || !strstr(name, "__"))
    return FALSE;
  if (g_once_init_enter(&regex)) {
    // cppcheck-suppress leakNoVarFunctionCall ; it is stored in `regex`
    g_once_init_leave(&regex, g_regex_new(expression, G_REGEX_RAW, 0, NULL));
  }
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(regex, name, 0, &match))
    return FALSE;
  g_autofree char *stem = g_match_info_fetch(match, 2);
  *compiled = (Compiled){g_match_info_fetch(match, 1), g_strdup(stem ? stem : "")};
  return TRUE;
}

/* Rails spells out the path from the application's root if the file lies beneath that. Returns that
 * end of `file`, or else all of it. */
static const char *path_from_root(const char *file, const char *stem)
{
  const char *at = file + strlen(file);
  while (at > file && !g_ascii_islower(at[-1]))
    at--;
  for (gsize left = strlen(stem); left > 0; left--) {
    at = g_utf8_find_prev_char(file, at);
    if (!at || stem[left - 1] != (g_ascii_islower(*at) ? *at : '_'))
      return file;
  }
  /* A Rails.root of nil takes away only the first slash. */
  return *stem && at > file + 1 && at[-1] == '/' ? at : file;
}

/* Where the last such folders begin in `path`, or NULL. */
static const char *find_folders(const char *path, const char *folders)
{
  g_autofree char *inner = g_strconcat("/", folders, NULL);
  const char *found = g_strrstr(path, inner);
  return found ? found + 1 : g_str_has_prefix(path, folders) ? path : NULL;
}

/* The last `count` parts of a path. */
static const char *path_end(const char *path, int count)
{
  const char *at = path + strlen(path);
  while (at > path && (at[-1] != '/' || --count > 0))
    at--;
  return at;
}

/* The engine or plugin whose views begin at `views`, or NULL for the application's own. It must be
 * the same in every release and on every machine, so it is never a whole path. */
static char *name_engine(const char *path, const char *views)
{
  static const char *const homes[] = {"engines/", "plugins/", "packs/", "components/", "gems/"};
  g_autofree char *folder = g_strndup(path, views > path ? views - path - 1 : 0);
  if (!g_path_is_absolute(path))
    return *folder ? g_steal_pointer(&folder) : NULL;
  const char *end = path_end(folder, 2);
  for (gsize i = 0; i < G_N_ELEMENTS(homes); i++)
    if (g_str_has_prefix(end, homes[i]))
      return g_strdup(end);
  return NULL;
}

static char *name_file(const char *file, const char *stem)
{
  g_autofree char *engine = tm_path_get_gem(file);
  /* Vernier writes gem:NAME:PATH. */
  const char *path = g_str_has_prefix(file, "gem:") ? strrchr(file, ':') + 1 : file;
  path = path_from_root(path, stem);
  const char *views = find_folders(path, RAILS_VIEWS);
  if (views && !engine)
    engine = name_engine(path, views);

  const char *name = path;
  if (views)
    name = views + strlen(RAILS_VIEWS);
  else if (find_folders(path, "views/"))
    name = find_folders(path, "views/") + strlen("views/");
  else if (engine || g_path_is_absolute(path))
    name = path_end(path, *stem ? 2 : 1);
  return engine ? g_strdup_printf("%s (%s)", name, engine) : g_strdup(name);
}

/* Sinatra's inline templates have their program's file, and Tilt's others a stand-in. */
static gboolean is_template_file(const char *file)
{
  return file && *file && *file != '(' && !g_str_has_suffix(file, ".rb") &&
         !g_str_has_suffix(file, ".ru") && !g_str_equal(file, INLINE);
}

/* NULL if it only looks like a template. */
static char *name_template(const char *file, const char *stem)
{
  if (is_template_file(file)) {
    g_autofree char *valid = g_utf8_make_valid(file, -1);
    return name_file(valid, stem);
  }
  if (!*stem)
    return g_strdup(file ? INLINE : "Tilt template");
  if (g_str_equal(stem, "inline_template"))
    return g_strdup(INLINE);
  /* The stem does not tell a slash from a dot or an underscore. */
  return file ? NULL : g_strconcat("_", stem, NULL);
}

guint32 tm_session_intern_frame(TmSession *session, const char *name, const char *file,
                                guint32 line)
{
  g_auto(Compiled) compiled = {0};
  g_autofree char *path =
      parse_compiled(name, &compiled) ? name_template(file, compiled.stem) : NULL;
  if (!path)
    return tm_session_intern_method(session, name, file, line);

  gboolean stays_apart = session->profile == TM_PROFILE_PAIRS;
  guint32 index = tm_session_intern_method(session, stays_apart ? name : path, file,
                                           is_template_file(file) && !stays_apart ? 0 : line);
  TmMethod *method = tm_session_method(session, index);
  if (method->compiled)
    return index;
  method->compiled = g_utf8_make_valid(name, -1);
  if (stays_apart) {
    g_free(method->name);
    method->name = g_strconcat(compiled.enclosure, path, NULL);
  }
  return index;
}

char *tm_method_to_collector(const TmMethod *method)
{
  if (!method->compiled)
    return tm_method_name_to_pattern(method->name);
  g_auto(Compiled) compiled = {0};
  if (!parse_compiled(method->compiled, &compiled) || !*compiled.stem)
    return NULL;
  g_autofree char *text = g_strdup_printf("_%s__*", compiled.stem);
  TmPattern pattern;
  return tm_pattern_parse(text, &pattern) == TM_PATTERN_OK ? g_steal_pointer(&text) : NULL;
}

char *tm_method_to_filter(const TmMethod *method, TmFilterKind *kind)
{
  *kind = tm_method_is_template_file(method) ? TM_FILTER_FILE : TM_FILTER_METHOD;
  if (*kind == TM_FILTER_METHOD)
    return tm_method_to_collector(method);
  GString *glob = g_string_new(method->file);
  g_string_replace(glob, "*", "\\*", 0);
  return g_string_free(glob, FALSE);
}

gboolean tm_method_is_template_file(const TmMethod *method)
{
  return method->compiled && is_template_file(method->file);
}

gboolean tm_method_is_top_level(const TmMethod *method)
{
  return method->file && g_str_equal(method->name, "(top)");
}
