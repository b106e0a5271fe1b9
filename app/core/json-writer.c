#include "core/json-writer.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

struct TmJson {
  yajl_gen generator;
};

static void write_text(void *stream, const char *text, size_t length)
{
  fwrite(text, 1, length, stream);
}

TmJson *tm_json_new(FILE *stream, gboolean indent)
{
  TmJson *json = g_new(TmJson, 1);
  json->generator = yajl_gen_alloc(NULL);
  yajl_gen_config(json->generator, yajl_gen_print_callback, write_text, stream);
  yajl_gen_config(json->generator, yajl_gen_beautify, indent);
  yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
  return json;
}

void tm_json_free(TmJson *json)
{
  yajl_gen_free(json->generator);
  g_free(json);
}

static void write_string(TmJson *json, const char *text)
{
  g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
  const char *valid = mended ? mended : text;
  yajl_gen_string(json->generator, (const unsigned char *)valid, strlen(valid));
}

static yajl_gen begin_value(TmJson *json, const char *key)
{
  if (key)
    write_string(json, key);
  return json->generator;
}

void tm_json_begin_object(TmJson *json, const char *key)
{
  yajl_gen_map_open(begin_value(json, key));
}

void tm_json_end_object(TmJson *json)
{
  yajl_gen_map_close(json->generator);
}

void tm_json_begin_array(TmJson *json, const char *key)
{
  yajl_gen_array_open(begin_value(json, key));
}

void tm_json_end_array(TmJson *json)
{
  yajl_gen_array_close(json->generator);
}

void tm_json_string(TmJson *json, const char *key, const char *value)
{
  begin_value(json, key);
  if (value)
    write_string(json, value);
  else
    yajl_gen_null(json->generator);
}

const char *tm_exact_number(char buffer[G_ASCII_DTOSTR_BUF_SIZE], double value)
{
  static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, formats[i], value);
    if (g_ascii_strtod(buffer, NULL) == value)
      break;
  }
  return buffer;
}

void tm_json_number(TmJson *json, const char *key, double value)
{
  if (!isfinite(value)) {
    tm_json_string(json, key, NULL);
    return;
  }
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  tm_exact_number(digits, value);
  yajl_gen_number(begin_value(json, key), digits, strlen(digits));
}

void tm_json_integer(TmJson *json, const char *key, gint64 value)
{
  yajl_gen_integer(begin_value(json, key), value);
}

void tm_json_boolean(TmJson *json, const char *key, gboolean value)
{
  yajl_gen_bool(begin_value(json, key), value);
}

void tm_json_strv(TmJson *json, const char *key, const char *const *values)
{
  tm_json_begin_array(json, key);
  for (; values && *values; values++)
    tm_json_string(json, NULL, *values);
  tm_json_end_array(json);
}

void tm_json_milliseconds(TmJson *json, const char *key, double seconds)
{
  tm_json_number(json, key, round(seconds * 1e9) / 1e6);
}

void tm_json_times(TmJson *json, const char *key, const TmDistribution *seconds)
{
  if (seconds->count == 0) {
    tm_json_string(json, key, NULL);
    return;
  }
  tm_json_begin_object(json, key);
  tm_json_milliseconds(json, "total", seconds->total);
  tm_json_milliseconds(json, "p50", seconds->p50);
  tm_json_milliseconds(json, "p95", seconds->p95);
  tm_json_milliseconds(json, "p99", seconds->p99);
  tm_json_milliseconds(json, "max", seconds->max);
  tm_json_end_object(json);
}
