/* pprof's profile.proto, gzipped. Each method is one function and one location. */
#include "export/stacks.h"
#include "export/writers.h"

#include <string.h>

/* The field numbers of profile.proto. */
enum {
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_TIME_NANOS = 9,
  PROFILE_COMMENT = 13,
  TYPE_NAME = 1,
  TYPE_UNIT = 2,
  SAMPLE_LOCATIONS = 1,
  SAMPLE_VALUES = 2,
  SAMPLE_LABEL = 3,
  LABEL_KEY = 1,
  LABEL_TEXT = 2,
  ID = 1, /* of a mapping, location or function */
  MAPPING_FILE = 5,
  MAPPING_HAS_FUNCTIONS = 7,
  LOCATION_MAPPING = 2,
  LOCATION_LINE = 4,
  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,
  FUNCTION_NAME = 2,
  FUNCTION_FILE = 4,
  FUNCTION_START_LINE = 5,
};

#define CHUNK_SIZE 65536

typedef struct {
  const TmExportJob *job;
  GString *profile; /* not yet compressed */
  GString *message, *part;
  TmStringTable *strings;
  GConverter *compressor;
} Writer;

static void put_varint(GString *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c(out, (char)(value | 0x80));
  g_string_append_c(out, (char)value);
}

static void put_number(GString *out, guint field, guint64 value)
{
  put_varint(out, field << 3);
  put_varint(out, value);
}

static void put_bytes(GString *out, guint field, const char *bytes, gsize length)
{
  put_varint(out, field << 3 | 2);
  put_varint(out, length);
  g_string_append_len(out, bytes, (gssize)length);
}

/* Empties `message`. */
static void put_message(GString *out, guint field, GString *message)
{
  put_bytes(out, field, message->str, message->len);
  g_string_truncate(message, 0);
}

/* Fields may come in any order, so the string table grows as the profile is written. */
static guint intern(Writer *writer, const char *text)
{
  guint n_written = writer->strings->texts->len;
  guint32 index = tm_string_table_intern(writer->strings, text);
  if (index == n_written)
    put_bytes(writer->profile, PROFILE_STRING, text, strlen(text));
  return index;
}

static gboolean compress(Writer *writer, gboolean last, GError **error)
{
  GString *pending = writer->profile;
  if (!last && pending->len < CHUNK_SIZE)
    return TRUE;
  GConverterResult result = G_CONVERTER_CONVERTED;
  for (gsize done = 0; last ? result != G_CONVERTER_FINISHED : done < pending->len;) {
    char buffer[CHUNK_SIZE / 4];
    gsize taken = 0;
    gsize made = 0;
    result = g_converter_convert(writer->compressor, pending->str + done, pending->len - done,
                                 buffer, sizeof buffer, last ? G_CONVERTER_INPUT_AT_END : 0, &taken,
                                 &made, error);
    if (result == G_CONVERTER_ERROR)
      return FALSE;
    fwrite(buffer, 1, made, writer->job->stream);
    done += taken;
  }
  g_string_truncate(pending, 0);
  return TRUE;
}

static void put_sample_type(Writer *writer, const char *name, const char *unit)
{
  put_number(writer->message, TYPE_NAME, intern(writer, name));
  put_number(writer->message, TYPE_UNIT, intern(writer, unit));
  put_message(writer->profile, PROFILE_SAMPLE_TYPE, writer->message);
}

/* pprof shows the last sample type first. */
static void put_header(Writer *writer)
{
  const TmStackView *view = writer->job->view;
  const char *const types[] = {"time", "samples", "space"};
  const char *const units[] = {"nanoseconds", "count", "bytes"};
  intern(writer, "");
  if (view->has_calls)
    put_sample_type(writer, "calls", "count");
  if (view->has_allocations)
    put_sample_type(writer, "alloc_objects", "count");
  put_sample_type(writer, types[view->session->weight_unit], units[view->session->weight_unit]);

  put_number(writer->message, ID, 1);
  put_number(writer->message, MAPPING_FILE, intern(writer, "ruby"));
  put_number(writer->message, MAPPING_HAS_FUNCTIONS, TRUE);
  put_message(writer->profile, PROFILE_MAPPING, writer->message);
  if (view->session->started_at > 0)
    put_number(writer->profile, PROFILE_TIME_NANOS, (guint64)view->session->started_at * 1000);
  for (guint i = 0; i < writer->job->notes->len; i++)
    put_number(writer->profile, PROFILE_COMMENT, intern(writer, writer->job->notes->pdata[i]));
}

static void put_label(Writer *writer, const char *key, const char *text)
{
  put_number(writer->part, LABEL_KEY, intern(writer, key));
  put_number(writer->part, LABEL_TEXT, intern(writer, text));
  put_message(writer->message, SAMPLE_LABEL, writer->part);
}

static void put_sample(Writer *writer, const TmThread *thread, const TmNode *node,
                       const GArray *stack, TmMethodList *methods)
{
  const TmStackView *view = writer->job->view;
  for (guint depth = stack->len; depth-- > 0;)
    put_varint(writer->part,
               tm_method_list_number(methods, g_array_index(stack, guint32, depth)) + 1);
  put_message(writer->message, SAMPLE_LOCATIONS, writer->part);

  if (view->has_calls)
    put_varint(writer->part, node->calls);
  if (view->has_allocations)
    put_varint(writer->part, tm_whole_number(node->allocations));
  put_varint(writer->part, tm_whole_weight(view->session, node->self, 1e9));
  put_message(writer->message, SAMPLE_VALUES, writer->part);

  char pid[24];
  g_snprintf(pid, sizeof pid, "%" G_GINT64_FORMAT,
             tm_session_process(view->session, thread->process)->pid);
  put_label(writer, "thread", thread->name);
  if (!g_str_equal(pid, "0"))
    put_label(writer, "pid", pid);
  put_message(writer->profile, PROFILE_SAMPLE, writer->message);
}

/* With no system name, pprof leaves the name alone instead of trimming it as C++. */
static void put_method(Writer *writer, guint id, const TmMethod *method)
{
  put_number(writer->message, ID, id);
  put_number(writer->message, FUNCTION_NAME, intern(writer, method->name));
  put_number(writer->message, FUNCTION_FILE, intern(writer, method->file ? method->file : ""));
  put_number(writer->message, FUNCTION_START_LINE, method->line);
  put_message(writer->profile, PROFILE_FUNCTION, writer->message);

  put_number(writer->message, ID, id);
  put_number(writer->message, LOCATION_MAPPING, 1);
  put_number(writer->part, LINE_FUNCTION, id);
  put_number(writer->part, LINE_NUMBER, method->line);
  put_message(writer->message, LOCATION_LINE, writer->part);
  put_message(writer->profile, PROFILE_LOCATION, writer->message);
}

static gboolean put_samples(Writer *writer, TmMethodList *methods, GError **error)
{
  const TmStackView *view = writer->job->view;
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < view->threads->len; i++) {
    const TmViewThread *thread = tm_stack_view_thread(view, i);
    for (guint32 at = thread->root; at < thread->end; at++) {
      const TmNode *node = tm_stack_table_node(&view->stacks, at);
      if (node->self > 0 || node->allocations > 0 || node->calls > 0) {
        tm_stack_methods(view, at, stack);
        put_sample(writer, tm_session_thread(view->session, thread->thread), node, stack, methods);
      }
      if (!compress(writer, FALSE, error) ||
          !tm_export_step(writer->job, at, view->stacks.nodes->len, error))
        return FALSE;
    }
  }
  return TRUE;
}

gboolean tm_write_pprof(const TmExportJob *job, GError **error)
{
  g_autoptr(GString) profile = g_string_new(NULL);
  g_autoptr(GString) message = g_string_new(NULL);
  g_autoptr(GString) part = g_string_new(NULL);
  g_auto(TmStringTable) strings;
  tm_string_table_init(&strings);
  g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_auto(TmMethodList) methods = tm_method_list_new();
  Writer writer = {job, profile, message, part, &strings, G_CONVERTER(compressor)};

  put_header(&writer);
  if (!put_samples(&writer, &methods, error))
    return FALSE;
  for (guint i = 0; i < methods.methods->len; i++)
    put_method(&writer, i + 1,
               tm_session_method(job->view->session, g_array_index(methods.methods, guint32, i)));
  return compress(&writer, TRUE, error);
}
