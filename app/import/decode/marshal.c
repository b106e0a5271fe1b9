#include "import/decode/marshal.h"

#include "core/error.h"
#include "import/decode/bounds.h"
#include "import/decode/number.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#define VERSION "\x04\x08"

/* The functions here return FALSE on an error, and without one at the end of the input. */
typedef struct {
  TmInput *input;
  TmValueTree *document;
  GArray *symbols, *objects; /* TmValue, for links; each dump has its own */
  guint depth;
  GError *error;
} Parser;

static gboolean read_value(Parser *parser, TmValue *value);

gboolean tm_marshal_recognise(const TmInput *input)
{
  return g_str_has_prefix(input->data, VERSION);
}

static gboolean fail(Parser *parser)
{
  g_set_error_literal(&parser->error, TM_ERROR, TM_ERROR_BAD_INPUT,
                      _("The Marshal data is damaged."));
  return FALSE;
}

/* The bytes last until the next read. */
static const guint8 *take(Parser *parser, gsize length)
{
  TmInput *input = parser->input;
  if (length > TM_MAX_LINE_BYTES) {
    tm_refuse(TM_LIMIT_LINE, &parser->error);
    return NULL;
  }
  if (!tm_input_fill(input, length, &parser->error) || input->length < length)
    return NULL;
  tm_input_skip(input, length);
  return (const guint8 *)input->data - length;
}

static gboolean read_integer(Parser *parser, gint64 *number)
{
  const guint8 *bytes = take(parser, 1);
  if (!bytes)
    return FALSE;
  int first = (gint8)*bytes, length = ABS(first);
  if (first == 0 || length > 4) {
    *number = first > 0 ? first - 5 : first < 0 ? first + 5 : 0;
    return TRUE;
  }
  if (!(bytes = take(parser, length)))
    return FALSE;
  *number = first < 0 ? -(G_GINT64_CONSTANT(1) << (8 * length)) : 0;
  for (int i = 0; i < length; i++)
    *number += (gint64)bytes[i] << (8 * i);
  return TRUE;
}

static gboolean read_count(Parser *parser, gint64 *count)
{
  return read_integer(parser, count) && (*count >= 0 || fail(parser));
}

static gboolean read_text(Parser *parser, TmValue *value)
{
  gint64 length = 0;
  const guint8 *bytes = read_count(parser, &length) ? take(parser, length) : NULL;
  if (bytes)
    *value = tm_value_tree_keep_text(parser->document, (const char *)bytes, length);
  return bytes != NULL;
}

static gboolean read_float(Parser *parser, TmValue *value)
{
  double number = 0;
  if (!read_text(parser, value))
    return FALSE;
  if (tm_read_number(value->text, &number))
    *value = (TmValue){TM_VALUE_NUMBER, .number = number};
  return TRUE;
}

static gboolean read_bignum(Parser *parser, TmValue *value)
{
  const guint8 *bytes = take(parser, 1);
  double sign = bytes && *bytes == '-' ? -1 : 1, number = 0;
  gint64 pairs = 0;
  if (!bytes || !read_count(parser, &pairs) || !(bytes = take(parser, 2 * pairs)))
    return FALSE;
  for (gint64 i = 2 * pairs - 1; i >= 0; i--)
    number = number * 256 + bytes[i];
  *value = (TmValue){isfinite(number) ? TM_VALUE_NUMBER : TM_VALUE_NIL, .number = sign * number};
  return TRUE;
}

static gboolean read_container(Parser *parser, TmValueKind kind, TmValue *value)
{
  gint64 count = 0;
  if (!tm_value_tree_open(parser->document, kind, &parser->error) || !read_count(parser, &count))
    return FALSE;
  for (gint64 i = 0; i < count * (kind == TM_VALUE_MAP ? 2 : 1); i++) {
    TmValue item;
    if (!read_value(parser, &item) || !tm_value_tree_add(parser->document, item, &parser->error))
      return FALSE;
  }
  *value = tm_value_tree_close(parser->document);
  return TRUE;
}

static gboolean read_link(Parser *parser, const GArray *earlier, TmValue *value)
{
  gint64 index = 0;
  if (!read_count(parser, &index))
    return FALSE;
  if (index >= earlier->len)
    return fail(parser);
  *value = g_array_index(earlier, TmValue, index);
  value->shared = TRUE;
  return TRUE;
}

static gboolean read_object_body(Parser *parser, char type, TmValue *value)
{
  TmValue unused;
  switch (type) {
  case '[':
    return read_container(parser, TM_VALUE_LIST, value);
  case '{':
    return read_container(parser, TM_VALUE_MAP, value);
  case '}': /* a Hash with a default */
    return read_container(parser, TM_VALUE_MAP, value) && read_value(parser, &unused);
  case 'f':
    return read_float(parser, value);
  case 'l':
    return read_bignum(parser, value);
  case '"':
  case 'c': /* the names of classes and modules */
  case 'm':
  case 'M':
    return read_text(parser, value);
  case '/':
    return read_text(parser, value) && take(parser, 1);
  case 'o': /* these four begin with a class's name */
  case 'S':
    return read_value(parser, &unused) && read_container(parser, TM_VALUE_MAP, value);
  case 'U':
  case 'd':
    return read_value(parser, &unused) && read_value(parser, value);
  default:
    return fail(parser);
  }
}

/* An object is numbered before its contents. A link to one that is still open reads as nil. */
static gboolean read_object(Parser *parser, char type, TmValue *value)
{
  guint index = parser->objects->len;
  if (index == TM_MAX_VALUES)
    return tm_refuse(TM_LIMIT_VALUES, &parser->error);
  g_array_set_size(parser->objects, index + 1);
  if (!read_object_body(parser, type, value))
    return FALSE;
  g_array_index(parser->objects, TmValue, index) = *value;
  return TRUE;
}

/* What a class dumps by itself, as Time does, is numbered after its instance variables. */
static gboolean read_own_dump(Parser *parser, gboolean has_variables, TmValue *value)
{
  TmValue unused;
  if (!read_value(parser, &unused) || !read_text(parser, &unused) ||
      (has_variables && !read_container(parser, TM_VALUE_MAP, &unused)))
    return FALSE;
  g_array_append_val(parser->objects, *value);
  return TRUE;
}

static gboolean read_with_variables(Parser *parser, TmValue *value)
{
  TmValue unused;
  if (!tm_input_fill(parser->input, 1, &parser->error))
    return FALSE;
  if (*parser->input->data == 'u')
    return take(parser, 1) && read_own_dump(parser, TRUE, value);
  return read_value(parser, value) && read_container(parser, TM_VALUE_MAP, &unused);
}

static gboolean read_typed(Parser *parser, char type, TmValue *value)
{
  gint64 number = 0;
  switch (type) {
  case '0':
    return TRUE;
  case 'T':
  case 'F':
    *value = (TmValue){TM_VALUE_BOOLEAN, .number = type == 'T'};
    return TRUE;
  case 'i':
    if (!read_integer(parser, &number))
      return FALSE;
    *value = (TmValue){TM_VALUE_NUMBER, .number = (double)number};
    return TRUE;
  case ':':
    return read_text(parser, value) && g_array_append_val(parser->symbols, *value);
  case ';':
    return read_link(parser, parser->symbols, value);
  case '@':
    return read_link(parser, parser->objects, value);
  case 'I':
    return read_with_variables(parser, value);
  case 'u':
    return read_own_dump(parser, FALSE, value);
  case 'C': /* a subclass or an extension, named before the value */
  case 'e':
    return read_value(parser, &(TmValue){0}) && read_value(parser, value);
  default:
    return read_object(parser, type, value);
  }
}

static gboolean read_value(Parser *parser, TmValue *value)
{
  *value = (TmValue){TM_VALUE_NIL};
  if (parser->depth == TM_MAX_NESTING)
    return tm_refuse(TM_LIMIT_NESTING, &parser->error);
  const guint8 *type = take(parser, 1);
  parser->depth++;
  gboolean read = type && read_typed(parser, (char)*type, value);
  parser->depth--;
  return read;
}

static gboolean read_dump(Parser *parser)
{
  TmValue value;
  g_array_set_size(parser->symbols, 0);
  g_array_set_size(parser->objects, 0);
  return take(parser, strlen(VERSION)) && read_value(parser, &value) &&
         tm_value_tree_add(parser->document, value, &parser->error);
}

/* `puts` adds a line end to a dump. */
static gboolean find_next_dump(Parser *parser)
{
  if (!tm_input_fill(parser->input, 4, &parser->error))
    return FALSE;
  tm_input_skip(parser->input, MIN(strspn(parser->input->data, "\r\n"), 2));
  return tm_marshal_recognise(parser->input);
}

TmValueTree *tm_marshal_read(TmInput *input, GError **error)
{
  g_autoptr(TmValueTree) document = tm_value_tree_new();
  g_autoptr(GArray) symbols = g_array_new(FALSE, TRUE, sizeof(TmValue));
  g_autoptr(GArray) objects = g_array_new(FALSE, TRUE, sizeof(TmValue));
  Parser parser = {input, document, symbols, objects};
  while (read_dump(&parser) && find_next_dump(&parser))
    continue;
  if (!parser.error)
    return g_steal_pointer(&document);
  g_propagate_error(error, parser.error);
  tm_fail_at_offset(input->offset, error);
  return NULL;
}
