#include "recorder/base/names.h"

#include "format/packed-heap.h"
#include "format/record.h"
#include "recorder/base/spare-stack.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  const char *text, *encoding;
  char converted[TM_TEXT_MAX + 1];
} Conversion;

static bool is_converting = true;

void tm_names_stop_converting(void)
{
  is_converting = false;
}

static bool is_ascii(const char *text)
{
  while (*text && (unsigned char)*text < 0x80)
    text++;
  return !*text;
}

/* Ruby's own converters allocate objects, which a hook must not. */
static void convert(void *data)
{
  Conversion *conversion = data;
  iconv_t converter = iconv_open("UTF-8", conversion->encoding);
  if (converter == (iconv_t)-1)
    return;
  char *from = (char *)conversion->text, *to = conversion->converted;
  size_t length = strlen(from), room = TM_TEXT_MAX;
  if (iconv(converter, &from, &length, &to, &room) != (size_t)-1) {
    *to = '\0';
    conversion->text = conversion->converted;
  }
  iconv_close(converter);
}

static const char *as_utf8(VALUE string, Conversion *conversion)
{
  const char *text = tm_string_text(string);
  if (!text || is_ascii(text) || rb_enc_get(string) == rb_utf8_encoding())
    return text;
  if (!is_converting) {
    snprintf(conversion->converted, sizeof conversion->converted,
             TM_PACKED_ENCODING_MARK "%s" TM_PACKED_ENCODING_MARK "%s", rb_enc_get(string)->name,
             text);
    return conversion->converted;
  }
  int saved = errno;
  conversion->text = text;
  conversion->encoding = rb_enc_get(string)->name;
  tm_on_spare_stack(convert, conversion);
  errno = saved;
  return conversion->text;
}

const char *tm_name_of_string(VALUE string)
{
  static Conversion conversion;
  return as_utf8(string, &conversion);
}

const char *tm_name_of_id(ID name)
{
  static Conversion conversion;
  return as_utf8(rb_id2str(name), &conversion);
}

const char *tm_name_of_module(VALUE module)
{
  static Conversion conversion;
  return tm_module_name(module) ? as_utf8(rb_class_path_cached(module), &conversion) : NULL;
}
