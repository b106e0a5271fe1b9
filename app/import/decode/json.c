#include "import/decode/json.h"

#include "core/error.h"
#include "import/decode/bounds.h"
#include "import/decode/number.h"

#include <glib/gi18n.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#define CHUNK_SIZE (4 * TM_BLOCK_SIZE)

typedef struct {
  TmValueTree *document;
  GError **error;
  gboolean has_whole_value;
  guint64 undigested; /* bytes since the last value, which the parser holds on to */
} Parser;

static int add(Parser *parser, TmValue value)
{
  parser->undigested = 0;
  parser->has_whole_value |= tm_value_tree_depth(parser->document) == 0;
  return tm_value_tree_add(parser->document, value, parser->error);
}

static int on_null(void *parser)
{
  return add(parser, (TmValue){TM_VALUE_NIL});
}

static int on_boolean(void *parser, int value)
{
  return add(parser, (TmValue){TM_VALUE_BOOLEAN, .number = value != 0});
}

/* The parser's own conversion follows the locale. */
static int on_number(void *parser, const char *text, size_t length)
{
  char copy[64] = "";
  TmValue value = {TM_VALUE_NUMBER};
  if (length < sizeof copy)
    memcpy(copy, text, length);
  return tm_read_number(copy, &value.number) ? add(parser, value) : on_null(parser);
}

static int on_text(void *data, const unsigned char *text, size_t length)
{
  Parser *parser = data;
  return add(parser, tm_value_tree_keep_text(parser->document, (const char *)text, length));
}

static int on_map(void *data)
{
  Parser *parser = data;
  return tm_value_tree_open(parser->document, TM_VALUE_MAP, parser->error);
}

static int on_list(void *data)
{
  Parser *parser = data;
  return tm_value_tree_open(parser->document, TM_VALUE_LIST, parser->error);
}

static int on_end(void *data)
{
  Parser *parser = data;
  return add(parser, tm_value_tree_close(parser->document));
}

static const yajl_callbacks CALLBACKS = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_text,
    .yajl_start_map = on_map,
    .yajl_map_key = on_text,
    .yajl_end_map = on_end,
    .yajl_start_array = on_list,
    .yajl_end_array = on_end,
};

static gboolean parse(Parser *parser, yajl_handle handle, TmInput *input, GError **error)
{
  while (input->length || !input->at_end) {
    if (!tm_input_fill(input, CHUNK_SIZE, error))
      return FALSE;
    gsize length = MIN(input->length, CHUNK_SIZE);
    parser->undigested += length;
    yajl_status status = yajl_parse(handle, (const unsigned char *)input->data, length);
    if (status == yajl_status_error && parser->has_whole_value &&
        tm_value_tree_depth(parser->document) == 0)
      return TRUE;
    if (status == yajl_status_error)
      g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, _("The JSON is not valid."));
    else if (status == yajl_status_ok && parser->undigested > TM_MAX_LINE_BYTES)
      tm_refuse(TM_LIMIT_LINE, error);
    if (status != yajl_status_ok || parser->undigested > TM_MAX_LINE_BYTES)
      return tm_fail_at_offset(input->offset + yajl_get_bytes_consumed(handle), error);
    tm_input_skip(input, length);
  }
  return TRUE;
}

TmValueTree *tm_json_read(TmInput *input, GError **error)
{
  g_autoptr(TmValueTree) document = tm_value_tree_new();
  Parser parser = {document, error};
  yajl_handle handle = yajl_alloc(&CALLBACKS, NULL, &parser);
  yajl_config(handle, yajl_allow_multiple_values, 1);
  yajl_config(handle, yajl_dont_validate_strings, 1);
  gboolean parsed = parse(&parser, handle, input, error);
  yajl_free(handle);
  return parsed ? g_steal_pointer(&document) : NULL;
}

TmValueTree *tm_json_read_text(const char *text, gsize length, GError **error)
{
  return tm_json_read(&(TmInput){(char *)text, length, .at_end = TRUE}, error);
}

TmValueTree *tm_json_read_prefix(const char *text, gsize length)
{
  return tm_json_read_text(text, MIN(length, TM_BLOCK_SIZE), NULL);
}
