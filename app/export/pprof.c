/* pprof's profile.proto, gzipped. Each method is a function, and each of its lines a location. */
#include "analysis/profile/line-profile.h"
#include "core/hosts.h"
#include "export/pprof-types.h"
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
  PROFILE_DURATION_NANOS = 10,
  PROFILE_PERIOD_TYPE = 11,
  PROFILE_PERIOD = 12,
  PROFILE_COMMENT = 13,
  PROFILE_DEFAULT_SAMPLE_TYPE = 14,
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
  const TmPprofTypes *types;
  guint n_locations, n_functions; /* of the views before this one */

  /* The view that is being written. */
  const TmStackView *view;
  const TmLabelledStacks *stacks;
  TmMethodList places; /* numbers those of `stacks` that are used */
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

static void put_type(Writer *writer, guint field, const TmPprofTypeInfo *type)
{
  put_number(writer->message, TYPE_NAME, intern(writer, type->name));
  put_number(writer->message, TYPE_UNIT, intern(writer, type->unit));
  put_message(writer->profile, field, writer->message);
}

static void put_header(Writer *writer)
{
  const TmPprofTypes *types = writer->types;
  intern(writer, "");
  for (TmPprofType type = 0; type < TM_N_PPROF_TYPES; type++)
    if (types->types[type].name)
      put_type(writer, PROFILE_SAMPLE_TYPE, &types->types[type]);
  put_number(writer->profile, PROFILE_DEFAULT_SAMPLE_TYPE,
             intern(writer, types->types[TM_PPROF_WEIGHT].name));
  put_type(writer, PROFILE_PERIOD_TYPE, &types->types[types->period_type]);
  /* To a reader, a zero here is the same as no field. */
  put_number(writer->profile, PROFILE_PERIOD, types->period);
  put_number(writer->profile, PROFILE_TIME_NANOS, types->start);
  put_number(writer->profile, PROFILE_DURATION_NANOS, types->duration);

  put_number(writer->message, ID, 1);
  put_number(writer->message, MAPPING_FILE, intern(writer, "ruby"));
  put_number(writer->message, MAPPING_HAS_FUNCTIONS, TRUE);
  put_message(writer->profile, PROFILE_MAPPING, writer->message);
  for (guint i = 0; i < writer->job->notes->len; i++)
    put_number(writer->profile, PROFILE_COMMENT, intern(writer, writer->job->notes->pdata[i]));
}

static void put_label(Writer *writer, const char *key, const char *text)
{
  put_number(writer->part, LABEL_KEY, intern(writer, key));
  put_number(writer->part, LABEL_TEXT, intern(writer, text));
  put_message(writer->message, SAMPLE_LABEL, writer->part);
}

static void put_labels(Writer *writer, const TmLabelledStack *row)
{
  const TmStackView *view = writer->job->view;
  const TmThread *thread = tm_session_thread(view->session, row->thread);
  char pid[24];
  g_snprintf(pid, sizeof pid, "%" G_GINT64_FORMAT,
             tm_session_process(view->session, thread->process)->pid);
  put_label(writer, "thread", thread->name);
  if (!g_str_equal(pid, "0"))
    put_label(writer, "pid", pid);
  if (tm_session_is_merged(view->session))
    put_label(writer, "host", tm_process_host(view->session, thread->process)->name);
  if (row->state != TM_THREAD_UNKNOWN)
    put_label(writer, "state", TM_THREAD_STATE_IDS[row->state]);
  if (row->label != TM_NONE)
    put_label(writer, "request", tm_string_table_text(&view->session->strings, row->label));
}

static void put_sample(Writer *writer, const TmLabelledStack *row)
{
  /* "(top)" is there only when it is the whole stack. */
  const TmNode *frame = tm_stack_table_node(&writer->stacks->stacks, row->stack);
  do {
    put_varint(writer->part,
               writer->n_locations + tm_method_list_number(&writer->places, frame->location) + 1);
    frame = frame->parent == TM_NONE ? frame
                                     : tm_stack_table_node(&writer->stacks->stacks, frame->parent);
  } while (frame->parent != TM_NONE);
  put_message(writer->message, SAMPLE_LOCATIONS, writer->part);

  for (TmPprofType type = 0; type < TM_N_PPROF_TYPES; type++)
    if (writer->types->types[type].name)
      put_varint(writer->part, tm_pprof_value(writer->types, type, writer->view, row));
  put_message(writer->message, SAMPLE_VALUES, writer->part);

  if (writer->view == writer->job->view)
    put_labels(writer, row);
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
}

static void put_location(Writer *writer, guint id, guint function, guint32 line)
{
  put_number(writer->message, ID, id);
  put_number(writer->message, LOCATION_MAPPING, 1);
  put_number(writer->part, LINE_FUNCTION, function);
  put_number(writer->part, LINE_NUMBER, line);
  put_message(writer->message, LOCATION_LINE, writer->part);
  put_message(writer->profile, PROFILE_LOCATION, writer->message);
}

/* Where the session has no lines, a location is at its method's definition. Objects' have none. */
static void put_places(Writer *writer)
{
  const TmSession *session = writer->view->session;
  gboolean keeps_lines = writer->view != writer->job->view || tm_session_check_lines(session, NULL);
  g_auto(TmMethodList) functions = tm_method_list_new();
  for (guint i = 0; i < writer->places.methods->len; i++) {
    const TmNode *place = tm_stack_table_node(&writer->stacks->places,
                                              g_array_index(writer->places.methods, guint32, i));
    const TmMethod *method = tm_session_method(session, place->parent);
    guint n_written = functions.methods->len;
    guint function = writer->n_functions + tm_method_list_number(&functions, place->parent) + 1;
    if (functions.methods->len > n_written)
      put_method(writer, function, method);
    put_location(writer, ++writer->n_locations, function,
                 keeps_lines ? place->location : method->line);
  }
  writer->n_functions += functions.methods->len;
}

static gboolean put_samples(Writer *writer, GError **error)
{
  const GArray *rows = writer->stacks->rows;
  for (guint i = 0; i < rows->len; i++) {
    const TmLabelledStack *row = &g_array_index(rows, TmLabelledStack, i);
    if (row->self > 0 || row->allocations > 0 || row->calls > 0)
      put_sample(writer, row);
    /* Objects' stacks come after the progress has reached its end. */
    guint done = writer->view == writer->job->view ? i : rows->len;
    if (!compress(writer, FALSE, error) || !tm_export_step(writer->job, done, rows->len, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean put_view(Writer *writer, const TmStackView *view, const TmLabelledStacks *stacks,
                         GError **error)
{
  writer->view = view;
  writer->stacks = stacks;
  writer->places = tm_method_list_new();
  gboolean is_whole = put_samples(writer, error);
  if (is_whole)
    put_places(writer);
  tm_method_list_clear(&writer->places);
  return is_whole;
}

gboolean tm_write_pprof(const TmExportJob *job, GError **error)
{
  g_autoptr(GString) profile = g_string_new(NULL);
  g_autoptr(GString) message = g_string_new(NULL);
  g_autoptr(GString) part = g_string_new(NULL);
  g_auto(TmStringTable) strings;
  tm_string_table_init(&strings);
  g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr(TmLabelledStacks) stacks = tm_labelled_stacks_new(job->view);
  g_auto(TmPprofTypes) types = tm_pprof_types_new(job, stacks);
  Writer writer = {job, profile, message, part, &strings, G_CONVERTER(compressor), &types};

  put_header(&writer);
  if (!put_view(&writer, job->view, stacks, error))
    return FALSE;
  for (TmPprofType type = 0; type < TM_N_PPROF_TYPES; type++) {
    const TmStackView *view = types.types[type].objects;
    g_autoptr(TmLabelledStacks) objects = view ? tm_labelled_stacks_new(view) : NULL;
    if (view && !put_view(&writer, view, objects, error))
      return FALSE;
  }
  return compress(&writer, TRUE, error);
}
