#include "import/load.h"

#include "core/error.h"
#include "core/merge/merge.h"
#include "core/reader/session-file.h"
#include "import/decode/bounds.h"
#include "import/decode/marshal.h"
#include "import/foreign.h"
#include "import/gc-text.h"
#include "import/gc/gc-values.h"
#include "import/heap/heap-dumps.h"
#include "import/profiles/profiles.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

/* How much of the input's beginning a format is recognised by. */
#define HEAD_SIZE TM_BLOCK_SIZE

static TmSession *read_marshal(TmInput *input, GError **error)
{
  g_autoptr(TmValueTree) document = tm_marshal_read(input, error);
  if (!document)
    return NULL;
  const TmValue *dumps = tm_value_tree_finish(document);
  return tm_stackprof_recognise_value(tm_value_at(dumps, 0))
             ? tm_stackprof_read_value(tm_value_at(dumps, 0), error)
             : tm_gc_values_read(dumps, error);
}

/* Whatever none of these recognises is searched for GC records, as text. */
static const struct {
  gboolean (*recognise)(const TmInput *input);
  TmSession *(*read)(TmInput *input, GError **error);
} FORMATS[] = {
    {tm_marshal_recognise, read_marshal},    {tm_speedscope_recognise, tm_speedscope_read},
    {tm_vernier_recognise, tm_vernier_read}, {tm_stackprof_recognise, tm_stackprof_read},
    {tm_jruby_recognise, tm_jruby_read},     {tm_folded_recognise, tm_folded_read},
};

/* Heap dumps and readings of GC.stat add up over files. Any other input is a session by itself,
 * and recordings are merged once all are read. */
typedef struct {
  TmProgress *progress;
  TmInterval times;
  TmHeapDumps *dumps; /* NULL before the first */
  TmStatLog *stats;
  TmSession *session; /* of the last input, unless that was a heap dump */
  gboolean has_stats; /* the last input had readings of GC.stat, and nothing better */
} Loader;

static void clear_loader(Loader *loader)
{
  g_clear_pointer(&loader->dumps, tm_heap_dumps_free);
  g_clear_pointer(&loader->stats, tm_stat_log_free);
  g_clear_pointer(&loader->session, tm_session_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, clear_loader)

static TmSession *read_import(Loader *loader, TmInput *input, GError **error)
{
  if (!tm_check_not_foreign(input, error))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(FORMATS); i++)
    if (FORMATS[i].recognise(input))
      return FORMATS[i].read(input, error);
  if (!loader->stats)
    loader->stats = tm_stat_log_new();
  guint earlier = tm_stat_log_count(loader->stats);
  TmSession *session = tm_gc_text_read(input, loader->stats, error);
  loader->has_stats =
      session && !session->has_gc_data && tm_stat_log_count(loader->stats) > earlier;
  return session;
}

static TmInput *open_input(GInputStream *stream, goffset size, TmProgress *progress, GError **error)
{
  g_autoptr(TmInput) input = tm_input_open(stream, size, progress, error);
  return input && tm_input_fill(input, HEAD_SIZE, error) ? g_steal_pointer(&input) : NULL;
}

/* `name` is the file's, or NULL. */
static gboolean load_stream(Loader *loader, GInputStream *stream, goffset size, const char *name,
                            GError **error)
{
  g_autoptr(TmInput) input = open_input(stream, size, loader->progress, error);
  if (!input)
    return FALSE;

  if (tm_session_file_recognise((const guint8 *)input->data, input->length)) {
    g_autoptr(GInputStream) decoded = tm_input_as_stream(input);
    return (loader->session = tm_session_stream_read(decoded, error)) != NULL;
  }
  if (tm_heap_dump_recognise(input)) {
    if (!loader->dumps)
      loader->dumps = tm_heap_dumps_new();
    return size > TM_MAX_DUMP_BYTES ? tm_refuse(TM_LIMIT_DUMP_SIZE, error)
                                    : tm_heap_dumps_read(loader->dumps, input, name, error);
  }
  if (size > TM_MAX_INPUT_BYTES)
    return tm_refuse(TM_LIMIT_SIZE, error);
  return (loader->session = read_import(loader, input, error)) != NULL;
}

static gboolean fail_to_open(const char *path, int code, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code), _("Cannot open “%s”: %s"), name,
              g_strerror(code));
  return FALSE;
}

static gboolean is_session_file(int fd)
{
  guint8 head[16];
  gssize length = pread(fd, head, sizeof head, 0);
  return length > 0 && tm_session_file_recognise(head, (gsize)length);
}

static gboolean load_path(Loader *loader, const char *path, GError **error)
{
  gboolean is_stdin = g_str_equal(path, "-");
  int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return fail_to_open(path, errno, error);
  g_autoptr(GInputStream) stream = g_unix_input_stream_new(fd, !is_stdin);

  struct stat status;
  if (fstat(fd, &status) != 0)
    return fail_to_open(path, errno, error);
  if (S_ISDIR(status.st_mode))
    return fail_to_open(path, EISDIR, error);
  gboolean regular = S_ISREG(status.st_mode);
  if (regular && !is_stdin && is_session_file(fd)) {
    loader->session = tm_session_file_read(fd, loader->times, loader->progress, error);
    return loader->session != NULL;
  }
  g_autofree char *name = is_stdin ? NULL : g_filename_display_basename(path);
  return load_stream(loader, stream, regular ? status.st_size : 0, name, error);
}

static TmSession *finish(Loader *loader)
{
  if (loader->dumps)
    return tm_heap_dumps_finish(loader->dumps);
  const char *reason = NULL;
  TmSession *series = loader->has_stats ? tm_stat_log_finish(loader->stats, &reason) : NULL;
  if (reason)
    g_ptr_array_insert(loader->session->warnings, 0, g_strdup(reason));
  return series ? series : g_steal_pointer(&loader->session);
}

TmSession *tm_load_file(const char *path, TmProgress *progress, GError **error)
{
  return tm_load_range(path, TM_ALL_TIME, progress, error);
}

TmSession *tm_load_range(const char *path, TmInterval times, TmProgress *progress, GError **error)
{
  g_auto(Loader) loader = {progress, times};
  return load_path(&loader, path, error) ? finish(&loader) : NULL;
}

TmSession *tm_load_bytes(GBytes *bytes, TmProgress *progress, GError **error)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);
  g_auto(Loader) loader = {progress};
  return load_stream(&loader, stream, (goffset)g_bytes_get_size(bytes), NULL, error)
             ? finish(&loader)
             : NULL;
}

static gboolean load_one_of_several(Loader *loader, const char *path, GArray *recordings,
                                    GError **error)
{
  g_clear_pointer(&loader->session, tm_session_unref);
  loader->has_stats = FALSE;
  if (!load_path(loader, path, error))
    return FALSE;
  if (loader->session && loader->session->recorded)
    g_array_append_vals(recordings,
                        &(TmMergeInput){g_steal_pointer(&loader->session), g_strdup(path)}, 1);
  int n_kinds = (recordings->len > 0) + !!loader->dumps + !!loader->stats;
  if (n_kinds == 1 && (!loader->session || loader->has_stats))
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT,
                      _("Only Tidemark’s sessions, only heap dumps, or only logs of GC.stat can be "
                        "opened together. Other data does not say at what time of day it ran."));
  return FALSE;
}

TmSession *tm_load_files(const char *const *paths, TmProgress *progress, GError **error)
{
  if (!paths[1])
    return tm_load_file(paths[0], progress, error);
  g_auto(Loader) loader = {progress, TM_ALL_TIME};
  g_autoptr(GArray) recordings = tm_merge_inputs_new();
  for (; *paths; paths++) {
    if (load_one_of_several(&loader, *paths, recordings, error))
      continue;
    g_autofree char *name = g_filename_display_name(*paths);
    if (error && (*error)->domain == TM_ERROR)
      g_prefix_error(error, "%s: ", name);
    return NULL;
  }
  return recordings->len > 0 ? tm_sessions_merge(recordings, progress, error) : finish(&loader);
}

/* A pipe could not be read twice. */
static TmInput *peek(const char *path)
{
  int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (fd < 0)
    return NULL;
  g_autoptr(GInputStream) stream = g_unix_input_stream_new(fd, TRUE);
  return open_input(stream, 0, NULL, NULL);
}

gboolean tm_file_is_session(const char *path)
{
  g_autoptr(TmInput) input = peek(path);
  return input && tm_session_file_recognise((const guint8 *)input->data, input->length);
}

gboolean tm_file_is_heap_dump(const char *path)
{
  g_autoptr(TmInput) input = peek(path);
  return input && !tm_session_file_recognise((const guint8 *)input->data, input->length) &&
         tm_heap_dump_recognise(input);
}
