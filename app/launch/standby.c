#include "launch/standby.h"

#include "core/error.h"
#include "format/standby.h"
#include "launch/door.h"
#include "launch/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <linux/futex.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#define FOLDER_PREFIX "tidemark-standby-"

struct TmStandby {
  TmFolder folder; /* without a control file */
  char *path;
  TmStandbyFile *file;
  TmDoor *door;
};

static char *usual_root(void)
{
  return g_build_filename(g_get_user_state_dir(), "tidemark", "standby", NULL);
}

static void sweep(const char *root)
{
  g_autoptr(GDir) dir = g_dir_open(root, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    if (!g_str_has_prefix(name, FOLDER_PREFIX))
      continue;
    g_autofree char *path = g_build_filename(root, name, NULL);
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
      continue;
    /* A folder has its lock before it has the file, so a new one is never taken for abandoned. */
    struct stat folder;
    if (fstat(fd, &folder) == 0 && folder.st_uid == geteuid() &&
        faccessat(fd, TM_STANDBY_NAME, F_OK, 0) == 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
      tm_folder_delete(&(TmFolder){.path = path, .lock = fd});
    close(fd);
  }
}

void tm_standby_sweep(void)
{
  g_autofree char *root = usual_root();
  sweep(root);
  sweep(g_get_tmp_dir());
}

/* Sets errno on failure. */
static gboolean map_file(TmStandby *standby)
{
  int fd = open(standby->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return FALSE;
  /* Written out, since on a full disk a store to a hole would kill us. */
  const TmStandbyFile empty = {.version = TM_STANDBY_VERSION};
  void *memory = tm_write_all(fd, (const guint8 *)&empty, sizeof empty)
                     ? mmap(NULL, sizeof empty, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                     : MAP_FAILED;
  int code = errno;
  close(fd);
  errno = code;
  standby->file = memory == MAP_FAILED ? NULL : memory;
  return standby->file != NULL;
}

/* Sets errno on failure. */
static TmStandby *create_in(const char *root)
{
  g_autofree char *folder = g_build_filename(root, FOLDER_PREFIX "XXXXXX", NULL);
  if (g_mkdir_with_parents(root, 0700) != 0 || !g_mkdtemp(folder))
    return NULL;
  TmStandby *standby = g_new0(TmStandby, 1);
  standby->folder.path = g_canonicalize_filename(folder, NULL);
  standby->folder.lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  standby->path = tm_folder_file(&standby->folder, TM_STANDBY_NAME);
  if (standby->folder.lock >= 0)
    flock(standby->folder.lock, LOCK_EX);
  if (standby->folder.lock >= 0 && map_file(standby))
    return standby;
  int code = errno;
  tm_standby_free(standby);
  errno = code;
  return NULL;
}

TmStandby *tm_standby_new(GError **error)
{
  tm_standby_sweep();
  g_autofree char *root = usual_root();
  TmStandby *standby = create_in(root);
  int code = errno;
  if (!standby)
    standby = create_in(g_get_tmp_dir());
  if (!standby) {
    g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, _("Cannot write “%s”: %s"), root,
                g_strerror(code));
    return NULL;
  }
  /* Once the program runs, the wait for it may reap the children that find these out. */
  tm_sandbox_tolerates_scheduling();
  tm_sandbox_tolerates_forking();
  standby->door = tm_door_open(&standby->folder);
  return standby;
}

void tm_standby_free(TmStandby *standby)
{
  g_clear_pointer(&standby->door, tm_door_close);
  if (standby->file)
    munmap(standby->file, sizeof *standby->file);
  tm_folder_delete(&standby->folder);
  if (standby->folder.lock >= 0)
    close(standby->folder.lock);
  g_free(standby->folder.path);
  g_free(standby->path);
  g_free(standby);
}

const char *tm_standby_get_folder(const TmStandby *standby)
{
  return standby->folder.path;
}

const char *tm_standby_get_path(const TmStandby *standby)
{
  return standby->path;
}

const char *tm_standby_get_pass(const TmStandby *standby)
{
  return standby->door ? tm_door_get_pass(standby->door) : NULL;
}

static guint take_turn(TmStandbyFile *file)
{
  file->turn++;
  long n_woken = syscall(SYS_futex, &file->turn, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
  return (guint)MAX(n_woken, 0);
}

guint tm_standby_open_session(TmStandby *standby, const char *folder, const char *pass)
{
  TmStandbyFile *file = standby->file;
  g_strlcpy(file->folder, folder, sizeof file->folder);
  g_strlcpy(file->pass, pass ? pass : "", sizeof file->pass);
  return take_turn(file);
}

void tm_standby_close_session(TmStandby *standby)
{
  if (standby->file->turn % 2 == 1)
    take_turn(standby->file);
}

GError *tm_standby_explain_refusal(const TmStandby *standby)
{
  g_autofree char *path = tm_folder_file(&standby->folder, TM_UNSUPPORTED_NAME);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  g_autofree char *ruby = g_utf8_make_valid(text, (gssize)strcspn(text, "\n"));
  return g_error_new(TM_ERROR, TM_ERROR_LAUNCH,
                     _("The program ran unrecorded, because %s is not supported. Tidemark "
                       "records CRuby 3.1 to 4.0."),
                     ruby);
}
