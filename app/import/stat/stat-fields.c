#include "import/stat/stat-fields.h"

#include "import/decode/number.h"
#include "import/gc/csv-cells.h"
#include "import/gc/key-value.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define LARGEST_FIGURE 1e19
#define LONGEST_PREFIX 200

static guint hash_text(const char *text, gsize length)
{
  g_autofree char *name = g_strndup(text, length);
  return g_str_hash(name);
}

/* With its thousands separators or decimal comma. */
static gsize measure_number(const char *text)
{
  gsize length = strspn(text, DIGITS);
  while (length && text[length] && strchr(".,_", text[length]) && g_ascii_isdigit(text[length + 1]))
    length += 1 + strspn(text + length + 1, DIGITS);
  return length;
}

static const char *read_figure(TmStatField *field, const char *text, gboolean decimal_comma)
{
  const char *plain_end = g_ascii_isdigit(*text) ? tm_read_number(text, &field->value) : NULL;
  if (!plain_end)
    return NULL;
  const char *end = MAX(plain_end, text + measure_number(text));
  double scale = 1;
  const char *after = end;
  if (field->key.id == TM_STAT_RSS) {
    const char *unit = end + (*end == ' '), *unit_end = tm_skip_word(unit);
    scale = *unit_end == '=' || *unit_end == ':' ? 0 : tm_stat_unit_bytes(unit, unit_end - unit);
    after = scale > 0 ? unit_end : end;
    scale = scale > 0 ? scale : field->key.scale;
  }
  if (end > plain_end || (decimal_comma && memchr(text, '.', end - text))) {
    g_autofree char *cell = g_strndup(text, end - text);
    if (!tm_csv_read_number(cell, scale < 0x1p20 || !decimal_comma, &field->value))
      return NULL;
  }
  field->value = scale > 0 ? field->value * scale : NAN;
  return tm_is_key_character(*after) || field->value > LARGEST_FIGURE ? NULL : after;
}

const char *tm_stat_field_read(TmStatField *field, const char *text, gboolean decimal_comma)
{
  text += strspn(text, "\"'");
  const char *end = NULL;
  switch (field->key.kind) {
  case TM_STAT_KEY_FIGURE:
    return read_figure(field, text, decimal_comma);
  case TM_STAT_KEY_TIME: {
    TmLogTime time = tm_log_time_read(text);
    field->value = time.seconds;
    field->period = time.period;
    return isnan(time.seconds) ? NULL : text;
  }
  case TM_STAT_KEY_SOURCE:
    end = text + strcspn(text, "\"', }");
    field->value = hash_text(text, end - text);
    return end > text && *text != '{' ? end : NULL;
  default:
    end = tm_read_number(text, &field->value);
    return end && field->value >= 0 && field->value <= G_MAXINT32 ? end : NULL;
  }
}

gsize tm_stat_fields_scan(const char *text, int *depth, GArray *fields)
{
  const char *prefix_end = NULL, *at = text;
  while (*at) {
    if (!tm_is_key_character(*at)) {
      prefix_end = !prefix_end && *at == '{' ? at : prefix_end;
      *depth = CLAMP(*depth + (*at == '{') - (*at == '}'), 0, G_MAXINT16);
      at++;
      continue;
    }
    const char *word = at, *value = tm_pair_find_value(at = tm_skip_word(word));
    TmStatField field = {value ? tm_stat_key_find(word, at - word) : (TmStatKey){0},
                         .depth = *depth};
    const char *end = field.key.kind ? tm_stat_field_read(&field, value, FALSE) : NULL;
    if (!end)
      continue;
    field.ends_line = !*end;
    g_array_append_val(fields, field);
    prefix_end = prefix_end ? prefix_end : word;
    at = end;
  }
  return MIN((prefix_end ? prefix_end : at) - text, LONGEST_PREFIX);
}

/* Logger writes "#12]", syslog "app[12]:", Puma "[12] ", Heroku "app[web.1]:", and Foreman and
 * Compose "web.1 | ". */
TmLogWriter tm_log_writer_find(const char *text, gsize length)
{
  TmLogWriter writer = {0};
  for (const char *at = text; at < text + length; at++) {
    if (*at == '|' && !writer.source && at > text && at[-1] == ' ') {
      const char *end = at, *start = NULL;
      while (end > text && end[-1] == ' ')
        end--;
      for (start = end; start > text && start[-1] != ' ';)
        start--;
      writer.source = g_ascii_islower(*start) ? hash_text(start, end - start) : 0;
    }
    if (*at != '#' && *at != '[')
      continue;
    gsize inside = strcspn(at + 1, "[] ");
    if (at[1 + inside] != ']')
      continue;
    gboolean follows_name = *at == '[' && at > text && g_ascii_isalnum(at[-1]);
    if (inside > 0 && inside < 8 && strspn(at + 1, DIGITS) == inside) {
      if (writer.pid && *at != '#')
        continue;
      writer.pid = g_ascii_strtoll(at + 1, NULL, 10);
      writer.pid_is_guess = *at == '[' && !follows_name;
    } else if (follows_name && at[2 + inside] == ':') {
      writer.source = hash_text(at + 1, inside);
    }
  }
  return writer;
}
