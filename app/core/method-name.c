#include "core/method-name.h"

#include "format/record.h"

#include <string.h>

static const char *skip_enclosures(const char *name)
{
  static const char *const openings[] = {"block in ", "block (", "rescue in ", "ensure in "};
  for (gsize i = 0; i < G_N_ELEMENTS(openings);) {
    const char *in = g_str_has_prefix(name, openings[i]) ? strstr(name, " in ") : NULL;
    name = in ? in + strlen(" in ") : name;
    i = in ? 0 : i + 1;
  }
  return name;
}

/* Passes over bracketed parts, as in "#<Class:0x01>#m" and "<top (required)>". */
static const char *find_separator(const char *name)
{
  int depth = 0;
  for (const char *at = name; *at; at++) {
    if (depth == 0 && at > name && (*at == '#' || *at == '.'))
      return at;
    depth += (*at == '<') - (*at == '>');
  }
  return NULL;
}

TmMethodName tm_method_name_split(const char *name)
{
  name = skip_enclosures(name);
  const char *separator = find_separator(name);
  if (!separator)
    return (TmMethodName){NULL, name, TM_PATTERN_EITHER};
  return (TmMethodName){g_strndup(name, separator - name), separator + 1,
                        *separator == '#' ? TM_PATTERN_INSTANCE : TM_PATTERN_SINGLETON};
}

void tm_method_name_clear(TmMethodName *parts)
{
  g_clear_pointer(&parts->owner, g_free);
}

gboolean tm_method_name_matches(const TmMethodName *parts, const TmPattern *pattern)
{
  if (pattern->kind != TM_PATTERN_EITHER && pattern->kind != parts->kind)
    return FALSE;
  if (*pattern->owner && !(parts->owner && tm_glob_matches(pattern->owner, parts->owner)))
    return FALSE;
  return tm_glob_matches(pattern->method, parts->method);
}

char *tm_method_name_to_pattern(const char *name)
{
  g_autoptr(GString) text = g_string_new(skip_enclosures(name));
  g_string_replace(text, "*", "\\*", 0);
  TmPattern pattern;
  return tm_pattern_parse(text->str, &pattern) == TM_PATTERN_OK ? g_strdup(text->str) : NULL;
}

char *tm_request_collector_name(const char *label, TmRequestKind kind)
{
  if (kind == TM_REQUEST_COLLECTOR)
    return tm_method_name_to_pattern(label);
  char name[TM_PATTERN_MAX];
  return !g_str_equal(label, TM_OTHER_LABELS) && tm_label_to_pattern(label, name) ? g_strdup(name)
                                                                                  : NULL;
}

char *tm_printable_text(const char *text)
{
  static const char controls[] = "\n\r\t\033";
  GString *printable = g_string_sized_new(strlen(text));
  for (const char *at = text; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    const char *control = strchr(controls, *at);
    if (control)
      g_string_append_printf(printable, "\\%c", "nrte"[control - controls]);
    else if (g_unichar_iscntrl(character) || character == 0x2028 || character == 0x2029)
      g_string_append_printf(printable, "\\u%04X", character);
    else
      g_string_append_unichar(printable, character);
  }
  return g_string_free(printable, FALSE);
}

/* FNV-1a. */
static guint64 hash_text(guint64 hash, const char *text)
{
  for (; text && *text; text++)
    hash = (hash ^ (guchar)*text) * 0x100000001B3U;
  return hash * 0x100000001B3U;
}

guint64 tm_method_key(const TmMethod *method)
{
  return hash_text(hash_text(0xCBF29CE484222325U, method->name), method->file) + method->line;
}

char *tm_search_prepare(const char *typed)
{
  g_autofree char *folded = g_strstrip(g_utf8_casefold(typed ? typed : "", -1));
  return *folded ? g_steal_pointer(&folded) : NULL;
}

static gboolean contains(const char *text, const char *prepared)
{
  g_autofree char *folded =
      g_str_is_ascii(text) ? g_ascii_strdown(text, -1) : g_utf8_casefold(text, -1);
  return strstr(folded, prepared) != NULL;
}

gboolean tm_method_is_found(const TmMethod *method, const char *prepared)
{
  return contains(method->name, prepared) || (method->file && contains(method->file, prepared));
}

char *tm_method_location(const TmMethod *method, gboolean whole_path)
{
  if (!method->file)
    return NULL;
  const char *slash = whole_path ? NULL : strrchr(method->file, '/');
  g_autofree char *file = g_strdup(slash ? slash + 1 : method->file);
  if (slash && g_str_has_prefix(method->file, "<internal:") && g_str_has_suffix(file, ">"))
    file[strlen(file) - 1] = '\0';
  return method->line ? g_strdup_printf("%s:%u", file, method->line) : g_strdup(file);
}
