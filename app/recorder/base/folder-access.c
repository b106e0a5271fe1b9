#include "recorder/base/folder-access.h"

#include "format/heap-file.h"
#include "recorder/base/descriptors.h"
#include "recorder/base/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  DOOR_PATIENCE_MS = 5000
};

typedef struct {
  const char *path;
  TmDoorWish wish;
  size_t size; /* the least that will do, and then what was mapped */
  void *memory;
} Mapping;

static char folder[PATH_MAX], pass[TM_PASS_SIZE];
static char spool_path[PATH_MAX];
static int refusal; /* errno: why the spool had to be made by the launcher; otherwise 0 */
static Mapping control;

static void keep_pass(const char *given)
{
  snprintf(pass, sizeof pass, "%s", given && strlen(given) > TM_PASS_SECRET_END ? given : "");
}

/* Once the launcher is gone anyone can take its address, so the answer's sender is checked. */
static int receive_descriptor(int door)
{
  union {
    struct cmsghdr alignment;
    char bytes[CMSG_SPACE(sizeof(struct ucred)) + CMSG_SPACE(sizeof(int))];
  } extras;
  char nothing;
  struct msghdr answer = {.msg_iov = &(struct iovec){&nothing, 1},
                          .msg_iovlen = 1,
                          .msg_control = &extras,
                          .msg_controllen = sizeof extras};
  int ready;
  do
    ready = poll(&(struct pollfd){.fd = door, .events = POLLIN}, 1, DOOR_PATIENCE_MS);
  while (ready < 0 && errno == EINTR);
  if (ready <= 0 || recvmsg(door, &answer, MSG_CMSG_CLOEXEC) < 0)
    return -1;

  int fd = -1;
  struct ucred sender = {.uid = (uid_t)-1};
  for (struct cmsghdr *part = CMSG_FIRSTHDR(&answer); part; part = CMSG_NXTHDR(&answer, part)) {
    if (part->cmsg_type == SCM_RIGHTS)
      memcpy(&fd, CMSG_DATA(part), sizeof fd);
    else if (part->cmsg_type == SCM_CREDENTIALS)
      memcpy(&sender, CMSG_DATA(part), sizeof sender);
  }
  if (fd >= 0 && sender.uid != strtoul(pass + TM_PASS_SECRET_END, NULL, 10)) {
    close(fd);
    return -1;
  }
  if (answer.msg_flags & MSG_CTRUNC)
    errno = EMFILE;
  return fd;
}

/* On failure errno stays as it was, unless descriptors are lacking. */
static int ask_launcher(TmDoorWish wish)
{
  int reason = errno;
  int door = *pass ? socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0) : -1;
  if (door < 0) {
    errno = errno == EMFILE ? EMFILE : reason;
    return -1;
  }
  struct sockaddr_un address;
  socklen_t length = tm_door_address(&address, pass);
  TmDoorRequest request = {.wish = wish};
  memcpy(request.pass, pass, sizeof request.pass);
  /* SO_PASSCRED also has Linux give this end an address, for the answer. */
  setsockopt(door, SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int));
  int fd = -1;
  if (connect(door, (const struct sockaddr *)&address, length) == 0 &&
      poll(&(struct pollfd){.fd = door, .events = POLLOUT}, 1, DOOR_PATIENCE_MS) != 0 &&
      send(door, &request, sizeof request, MSG_NOSIGNAL) >= 0)
    fd = receive_descriptor(door);
  reason = errno == EMFILE ? EMFILE : reason;
  close(door);
  errno = reason;
  return fd;
}

static int open_in_folder(char *path, const char *name, int flags)
{
  if (snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX)
    return open(path, O_RDWR | O_CLOEXEC | flags, 0600);
  errno = ENAMETOOLONG;
  return -1;
}

static int map_file(void *data)
{
  Mapping *mapping = data;
  bool writes = mapping->wish == TM_DOOR_CONTROL;
  int fd = open(mapping->path, (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC);
  if (fd < 0)
    fd = ask_launcher(mapping->wish);
  if (fd < 0)
    return errno ? errno : EIO;
  struct stat file;
  mapping->memory = MAP_FAILED;
  if (fstat(fd, &file) == 0 && (size_t)file.st_size >= mapping->size) {
    mapping->size = (size_t)file.st_size;
    mapping->memory =
        mmap(NULL, mapping->size, PROT_READ | (writes ? PROT_WRITE : 0), MAP_SHARED, fd, 0);
  }
  close(fd);
  return mapping->memory == MAP_FAILED ? EINVAL : 0;
}

/* Both kinds of file begin with their version. */
static bool map_version(Mapping *mapping, uint32_t version)
{
  if (tm_with_descriptors(map_file, mapping) != 0)
    return false;
  if (*(const uint32_t *)mapping->memory == version)
    return true;
  munmap(mapping->memory, mapping->size);
  return false;
}

TmControl *tm_access_enter(const char *path, const char *given_pass)
{
  char control_path[PATH_MAX];
  keep_pass(given_pass);
  snprintf(folder, sizeof folder, "%s", path);
  Mapping next = {control_path, TM_DOOR_CONTROL, sizeof(TmControl)};
  if (snprintf(control_path, PATH_MAX, "%s/" TM_CONTROL_NAME, path) >= PATH_MAX)
    return NULL;
  if (!map_version(&next, TM_CONTROL_VERSION)) {
    if (next.memory && next.memory != MAP_FAILED)
      tm_access_decline(path, "another version of Tidemark is loaded");
    return NULL;
  }
  tm_recorder.control = next.memory;
  if (control.memory)
    munmap(control.memory, control.size);
  control = (Mapping){.size = next.size, .memory = next.memory};
  return control.memory;
}

bool tm_access_is_in(const char *path)
{
  return strcmp(path, folder) == 0;
}

void tm_access_leave(void)
{
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
  // cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 for its file
  void *zeros = mmap(control.memory, control.size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (zeros != MAP_FAILED)
    control.memory = zeros;
}

const TmStandbyFile *tm_access_map_standby(const char *path, const char *given_pass)
{
  keep_pass(given_pass);
  Mapping standby = {path, TM_DOOR_STANDBY, sizeof(TmStandbyFile)};
  return map_version(&standby, TM_STANDBY_VERSION) ? standby.memory : NULL;
}

void tm_access_decline(const char *path, const char *reason)
{
  char notes[PATH_MAX];
  if (snprintf(notes, sizeof notes, "%s/" TM_UNSUPPORTED_NAME, path) >= PATH_MAX)
    return;
  int fd = open(notes, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0)
    return;
  dprintf(fd, "ruby %s (%.*s)\n", ruby_version, (int)strcspn(reason, "\n"), reason);
  close(fd);
}

int tm_access_create_spool(void)
{
  refusal = 0;
  char name[TM_SPOOL_NAME_SIZE];
  tm_spool_name(name, tm_now(), getpid(), TM_SPOOL_SUFFIX);
  int fd = open_in_folder(spool_path, name, O_CREAT | O_EXCL);
  if (fd >= 0) {
    /* The program's umask could lock the launcher out. */
    fchmod(fd, 0600);
    int code = tm_spool_extend(fd, tm_spool_length_for(0));
    if (code == 0)
      return fd;
    close(fd);
    unlink(spool_path);
    errno = code;
  }
  refusal = errno;
  return ask_launcher(TM_DOOR_SPOOL);
}

int tm_access_create_heap_file(void)
{
  char name[TM_SPOOL_NAME_SIZE], path[PATH_MAX];
  tm_spool_name(name, tm_now(), getpid(), TM_HEAP_FILE_SUFFIX);
  int fd = open_in_folder(path, name, O_CREAT | O_EXCL);
  if (fd < 0)
    return ask_launcher(TM_DOOR_HEAP_FILE);
  fchmod(fd, 0600);
  return fd;
}

static int extend(void *length)
{
  int fd = open(spool_path, O_RDWR | O_CLOEXEC);
  if (fd < 0)
    return errno;
  int code = tm_spool_extend(fd, *(const uint64_t *)length);
  close(fd);
  return code;
}

int tm_access_extend_spool(uint64_t length)
{
  return refusal ? refusal : tm_with_descriptors(extend, &length);
}
