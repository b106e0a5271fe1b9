#include "core/reader/live-file.h"

#include "core/reader/feed.h"
#include "core/reader/session-file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  /* One snapshot is shown, one may still be under a query, and one is being read. */
  MAX_READERS = 3
};

struct TmLiveFile {
  char *path;
  int fd;
  gboolean is_plain; /* atomic: it is known to be no ring, which is replaced as it goes */
  guint reading;
  goffset size;       /* when it was last read */
  GPtrArray *readers; /* the one that published last comes last */
};

static guint number_reading(void)
{
  static gint n_readings;
  return (guint)g_atomic_int_add(&n_readings, 1) + 1;
}

TmLiveFile *tm_live_file_open(const char *path)
{
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return NULL;
  TmLiveFile *file = g_atomic_rc_box_new(TmLiveFile);
  *file = (TmLiveFile){g_strdup(path), .reading = number_reading(), .size = -1};
  file->fd = fd;
  file->readers = g_ptr_array_new_with_free_func((GDestroyNotify)tm_reader_free);
  return file;
}

TmLiveFile *tm_live_file_ref(TmLiveFile *file)
{
  return g_atomic_rc_box_acquire(file);
}

static void clear_file(gpointer data)
{
  TmLiveFile *file = data;
  g_free(file->path);
  close(file->fd);
  g_ptr_array_unref(file->readers);
}

void tm_live_file_unref(TmLiveFile *file)
{
  g_atomic_rc_box_release_full(file, clear_file);
}

static gboolean is_replaced(const TmLiveFile *file)
{
  struct stat ours, named;
  return !g_atomic_int_get(&file->is_plain) && fstat(file->fd, &ours) == 0 &&
         stat(file->path, &named) == 0 && S_ISREG(named.st_mode) && ours.st_ino != named.st_ino;
}

/* The descriptor keeps its number, since other threads may be using that. */
static void follow_replacement(TmLiveFile *file)
{
  int fd = is_replaced(file) ? open(file->path, O_RDONLY | O_CLOEXEC) : -1;
  if (fd < 0)
    return;
  dup3(fd, file->fd, O_CLOEXEC);
  close(fd);
  file->reading = number_reading();
  g_ptr_array_set_size(file->readers, 0);
}

gboolean tm_live_file_is_growing(const TmLiveFile *file)
{
  return tm_session_file_is_growing(file->fd) || is_replaced(file);
}

gboolean tm_live_file_has_news(const TmLiveFile *file)
{
  return lseek(file->fd, 0, SEEK_END) != file->size || !tm_session_file_is_growing(file->fd);
}

static TmReader *take_free_reader(TmLiveFile *file)
{
  for (guint i = file->readers->len; i-- > 0;)
    if (!tm_session_is_shared(((TmReader *)file->readers->pdata[i])->session))
      return g_ptr_array_steal_index(file->readers, i);
  if (file->readers->len == MAX_READERS)
    g_ptr_array_remove_index(file->readers, 0);
  TmReader *reader = tm_reader_new();
  reader->session->reading = file->reading;
  return reader;
}

TmSession *tm_live_file_read(TmLiveFile *file, TmProgress *progress, GError **error)
{
  follow_replacement(file);
  gboolean growing = tm_live_file_is_growing(file);
  file->size = lseek(file->fd, 0, SEEK_END);
  g_autoptr(TmReader) reader = take_free_reader(file);
  if (!tm_feed_file(reader, file->fd, file->size, file->size, progress, error))
    return NULL;
  TmSession *session = tm_reader_publish(reader, growing, error);
  if (session && !session->is_kept)
    g_atomic_int_set(&file->is_plain, TRUE);
  if (session && session->growing)
    g_ptr_array_add(file->readers, g_steal_pointer(&reader));
  return session;
}
