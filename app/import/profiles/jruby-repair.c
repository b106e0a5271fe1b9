#include "import/profiles/jruby-repair.h"

#include <string.h>

#define THREAD_NAME "\"thread_name\":\""

static void append_character(GString *json, gunichar character)
{
  if (character < ' ' || character == '"' || character == '\\')
    g_string_append_printf(json, "\\u%04x", MAX(character, 1));
  else
    g_string_append_unichar(json, g_unichar_validate(character) ? character : 0xfffd);
}

/* Any text may be in the name, so it ends only where the next key begins. */
static const char *repair_thread_name(GString *json, const char *name)
{
  const char *next_key = strstr(name, "\"methods\":");
  const char *end = next_key ? memrchr(name, '"', next_key - name) : NULL;
  if (!end)
    return next_key ? next_key : name + strlen(name);
  for (; name < end; name++)
    if ((guchar)*name < 0x80)
      append_character(json, *name);
    else
      g_string_append_c(json, *name);
  return end;
}

static const char *read_hex(const char *text, int max_digits, gunichar *value)
{
  for (*value = 0; max_digits-- && g_ascii_isxdigit(*text); text++)
    *value = *value * 16 + g_ascii_xdigit_value(*text);
  return text;
}

/* `text` follows a backslash. */
static const char *repair_escape(GString *json, const char *text)
{
  static const char LETTERS[] = "eav0";
  gunichar character = 0;
  if (!*text)
    return text;
  if (*text == 'x' || g_str_has_prefix(text, "u{")) {
    gboolean is_byte = *text == 'x';
    text = is_byte ? read_hex(text + 1, 2, &character) : read_hex(text + 2, 6, &character);
    if (is_byte && character >= 0x80)
      g_string_append_c(json, (char)character);
    else
      append_character(json, character);
    return text + (!is_byte && *text == '}');
  }
  if (strchr(LETTERS, *text))
    append_character(json, "\033\a\v\0"[strchr(LETTERS, *text) - LETTERS]);
  else if (strchr("\"\\/bfnrtu", *text))
    g_string_append_len(json, text - 1, 2);
  else
    g_string_append_c(json, *text);
  return text + 1;
}

GString *tm_jruby_repair(const char *text)
{
  GString *json = g_string_new(NULL);
  while (*text) {
    if (*text == '"' && strncmp(text, THREAD_NAME, strlen(THREAD_NAME)) == 0) {
      g_string_append(json, THREAD_NAME);
      text = repair_thread_name(json, text + strlen(THREAD_NAME));
    } else if (*text == '\\') {
      text = repair_escape(json, text + 1);
    } else {
      g_string_append_c(json, *text++);
    }
  }
  return json;
}
