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

static char *folder;
static char *pass;
static char spool_path[PATH_MAX];
static int refusal; /* errno: why the spool had to be made by the launcher; otherwise 0 */

bool tm_access_init(const char *path)
{
  const char *given = getenv(TM_PASS_VARIABLE);
  pass = given && strlen(given) > TM_PASS_SECRET_END ? strdup(given) : NULL;
  folder = strdup(path);
  return folder != NULL;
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
  int door = pass ? socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0) : -1;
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

TmControl *tm_access_map_control(void)
{
  char path[PATH_MAX];
  int fd = open_in_folder(path, TM_CONTROL_NAME, 0);
  if (fd < 0)
    fd = ask_launcher(TM_DOOR_CONTROL);
  if (fd < 0)
    return NULL;
  struct stat file;
  TmControl *control = MAP_FAILED;
  if (fstat(fd, &file) == 0 && (size_t)file.st_size >= sizeof *control)
    control = mmap(NULL, (size_t)file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  close(fd);
  if (control == MAP_FAILED)
    return NULL;
  if (control->version == TM_CONTROL_VERSION)
    return control;
  munmap(control, (size_t)file.st_size);
  return NULL;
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
