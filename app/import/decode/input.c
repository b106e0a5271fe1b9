#include "import/decode/input.h"

#include "core/text.h"
#include "import/decode/bounds.h"

#include <string.h>

#define SMALL_OUTPUT (8 << 20) /* may have any compression ratio */
#define MAX_GZIP_LAYERS 3

/* Inputs form a chain: each but the first converts the bytes of its `source`. */
typedef struct Layer {
  TmInput input;
  char *buffer;
  gsize capacity;
  gboolean is_unlimited; /* in size */

  GInputStream *stream;
  goffset size;
  TmProgress *progress;

  struct Layer *source;
  GConverter *converter;
} Layer;

static Layer *new_layer(void)
{
  Layer *layer = g_new0(Layer, 1);
  layer->input.data = layer->buffer = g_malloc0(1);
  return layer;
}

void tm_input_free(TmInput *input)
{
  Layer *layer = (Layer *)input;
  if (layer->source)
    tm_input_free(&layer->source->input);
  g_clear_object(&layer->stream);
  g_clear_object(&layer->converter);
  g_free(layer->buffer);
  g_free(layer);
}

static guint64 produced(const Layer *layer)
{
  return layer->input.offset + layer->input.length;
}

static gboolean is_gzip(const TmInput *input)
{
  return g_str_has_prefix(input->data, "\x1f\x8b");
}

static gboolean read_stream(Layer *layer, GError **error)
{
  TmInput *input = &layer->input;
  GCancellable *cancellable = layer->progress ? layer->progress->cancellable : NULL;
  gssize count = g_input_stream_read(layer->stream, input->data + input->length, TM_BLOCK_SIZE,
                                     cancellable, error);
  if (count < 0)
    return FALSE;
  input->length += count;
  input->at_end = count == 0;
  if (produced(layer) > TM_MAX_INPUT_BYTES && !layer->is_unlimited)
    return tm_refuse(TM_LIMIT_SIZE, error);
  double fraction = layer->size ? (double)produced(layer) / layer->size : 0;
  return tm_progress_update(layer->progress, fraction, error);
}

static gboolean check_expansion(const Layer *layer, GError **error)
{
  const Layer *first = layer;
  while (first->source)
    first = first->source;
  if (produced(layer) > TM_MAX_INPUT_BYTES && !layer->is_unlimited)
    return tm_refuse(TM_LIMIT_DECOMPRESSED_SIZE, error);
  if (produced(layer) > SMALL_OUTPUT && produced(layer) / TM_MAX_EXPANSION > first->input.offset)
    return tm_refuse(TM_LIMIT_EXPANSION, error);
  return TRUE;
}

/* A gzip file may hold several members, as after `gzip -c >> file`. */
static gboolean start_next_member(Layer *layer, GError **error)
{
  TmInput *source = &layer->source->input;
  if (!tm_input_fill(source, 2, error))
    return FALSE;
  g_converter_reset(layer->converter);
  layer->input.at_end = !is_gzip(source);
  /* Anything but padding after the last member is data that is not read. */
  layer->input.cut |= layer->input.at_end && source->data[strspn(source->data, " \r\n\x1a")];
  return TRUE;
}

static gboolean convert(Layer *layer, GError **error)
{
  TmInput *input = &layer->input;
  TmInput *source = &layer->source->input;
  if (!tm_input_fill(source, 8, error))
    return FALSE;

  gsize read = 0, written = 0;
  GConverterResult result = g_converter_convert(
      layer->converter, source->data, source->length, input->data + input->length, TM_BLOCK_SIZE,
      source->at_end ? G_CONVERTER_INPUT_AT_END : 0, &read, &written, NULL);
  if (result == G_CONVERTER_ERROR) {
    input->at_end = input->cut = TRUE;
    return TRUE;
  }
  tm_input_skip(source, read);
  input->length += written;
  input->cut = source->cut;
  if (result == G_CONVERTER_FINISHED && !start_next_member(layer, error))
    return FALSE;
  return check_expansion(layer, error);
}

static void make_room(Layer *layer)
{
  TmInput *input = &layer->input;
  if (input->data != layer->buffer)
    memmove(layer->buffer, input->data, input->length);
  if (input->length + TM_BLOCK_SIZE > layer->capacity) {
    layer->capacity = 2 * input->length + TM_BLOCK_SIZE;
    layer->buffer = g_realloc(layer->buffer, layer->capacity + 1);
  }
  input->data = layer->buffer;
}

gboolean tm_input_fill(TmInput *input, gsize wanted, GError **error)
{
  Layer *layer = (Layer *)input;
  while (input->length < wanted && !input->at_end) {
    make_room(layer);
    gboolean read = layer->source ? convert(layer, error) : read_stream(layer, error);
    input->data[input->length] = '\0';
    if (!read)
      return FALSE;
  }
  return TRUE;
}

/* Takes both arguments. */
static TmInput *add_layer(TmInput *source, gpointer converter)
{
  Layer *layer = new_layer();
  layer->source = (Layer *)source;
  layer->converter = converter;
  layer->input.compressed = source->compressed || G_IS_ZLIB_DECOMPRESSOR(converter);
  return &layer->input;
}

TmInput *tm_input_open(GInputStream *stream, goffset size, TmProgress *progress, GError **error)
{
  Layer *first = new_layer();
  first->stream = g_object_ref(stream);
  first->size = size;
  first->progress = progress;
  g_autoptr(TmInput) input = &first->input;

  for (int layers = 0;; layers++) {
    if (!tm_input_fill(input, 8, error))
      return NULL;
    if (!is_gzip(input) || layers == MAX_GZIP_LAYERS)
      break;
    input = add_layer(input, g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  }

  gsize start = 0;
  const char *encoding = tm_text_wide_encoding(input->data, input->length, TM_TEXT_IMPORT, &start);
  tm_input_skip(input, start);
  if (encoding) {
    GCharsetConverter *converter = g_charset_converter_new("UTF-8", encoding, error);
    if (!converter)
      return NULL;
    input = add_layer(input, converter);
    if (!tm_input_fill(input, 8, error))
      return NULL;
  }
  return g_steal_pointer(&input);
}

void tm_input_lift_size_limit(TmInput *input)
{
  for (Layer *layer = (Layer *)input; layer; layer = layer->source)
    layer->is_unlimited = TRUE;
}

G_DECLARE_FINAL_TYPE(TmInputStream, tm_input_stream, TM, INPUT_STREAM, GInputStream)

struct _TmInputStream {
  GInputStream parent;
  TmInput *input;
};

G_DEFINE_FINAL_TYPE(TmInputStream, tm_input_stream, G_TYPE_INPUT_STREAM)

static gssize read_as_stream(GInputStream *stream, void *buffer, gsize count,
                             GCancellable *cancellable, GError **error)
{
  TmInput *input = TM_INPUT_STREAM(stream)->input;
  if (!tm_input_fill(input, 1, error))
    return -1;
  count = MIN(count, input->length);
  memcpy(buffer, input->data, count);
  tm_input_skip(input, count);
  return (gssize)count;
}

static void tm_input_stream_class_init(TmInputStreamClass *class)
{
  G_INPUT_STREAM_CLASS(class)->read_fn = read_as_stream;
}

static void tm_input_stream_init(TmInputStream *stream)
{
}

GInputStream *tm_input_as_stream(TmInput *input)
{
  TmInputStream *stream = g_object_new(tm_input_stream_get_type(), NULL);
  stream->input = input;
  tm_input_lift_size_limit(input);
  return G_INPUT_STREAM(stream);
}
