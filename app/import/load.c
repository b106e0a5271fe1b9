#include "import/load.h"

#include "core/error.h"
#include "core/reader/session-file.h"
#include "import/decode/bounds.h"
#include "import/decode/marshal.h"
#include "import/foreign.h"
#include "import/gc/gc-text.h"
#include "import/gc/gc-values.h"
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

static TmSession *load_stream(GInputStream *stream, goffset size, TmProgress *progress,
                              GError **error)
{
  g_autoptr(TmInput) input = tm_input_open(stream, size, progress, error);
  if (!input || !tm_input_fill(input, HEAD_SIZE, error))
    return NULL;

  if (tm_session_file_recognise((const guint8 *)input->data, input->length)) {
    g_autoptr(GInputStream) decoded = tm_input_as_stream(input);
    return tm_session_stream_read(decoded, error);
  }
  if (size > TM_MAX_INPUT_BYTES) {
    tm_refuse(TM_LIMIT_SIZE, error);
    return NULL;
  }
  if (!tm_check_not_foreign(input, error))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(FORMATS); i++)
    if (FORMATS[i].recognise(input))
      return FORMATS[i].read(input, error);
  return tm_gc_text_read(input, error);
}

static TmSession *fail_to_open(const char *path, int code, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code), _("Cannot open “%s”: %s"), name,
              g_strerror(code));
  return NULL;
}

static gboolean is_session_file(int fd)
{
  guint8 head[16];
  gssize length = pread(fd, head, sizeof head, 0);
  return length > 0 && tm_session_file_recognise(head, (gsize)length);
}

TmSession *tm_load_file(const char *path, TmProgress *progress, GError **error)
{
  return tm_load_range(path, TM_ALL_TIME, progress, error);
}

TmSession *tm_load_range(const char *path, TmInterval times, TmProgress *progress, GError **error)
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
  if (regular && !is_stdin && is_session_file(fd))
    return tm_session_file_read(fd, times, progress, error);
  return load_stream(stream, regular ? status.st_size : 0, progress, error);
}

TmSession *tm_load_bytes(GBytes *bytes, TmProgress *progress, GError **error)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);
  return load_stream(stream, (goffset)g_bytes_get_size(bytes), progress, error);
}
