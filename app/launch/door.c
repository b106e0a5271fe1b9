#include "launch/door.h"

#include "format/heap-file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>

struct TmDoor {
  TmFolder *folder;
  char *pass;
  int socket;
  GThread *thread;
  atomic_bool closing;
};

static char *make_pass(void)
{
  guint8 random[TM_PASS_SECRET_END / 2];
  if (getentropy(random, sizeof random) != 0)
    return NULL;
  GString *pass = g_string_new(NULL);
  for (gsize i = 0; i < sizeof random; i++)
    g_string_append_printf(pass, "%02x", random[i]);
  g_string_append_printf(pass, "%u", getuid());
  return g_string_free(pass, FALSE);
}

/* Takes the same time however much of it is right. */
static gboolean has_pass(const TmDoor *door, const TmDoorRequest *request)
{
  int difference = 0;
  for (gsize i = 0; i < sizeof request->pass; i++)
    difference |= request->pass[i] ^ door->pass[i];
  return difference == 0;
}

static int create_file(const TmFolder *folder, char *name, const char *suffix)
{
  tm_spool_name(name, tm_folder_now(folder), 0, suffix);
  return openat(folder->lock, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static int create_spool(const TmFolder *folder)
{
  char name[TM_SPOOL_NAME_SIZE];
  int fd = create_file(folder, name, TM_SPOOL_SUFFIX);
  if (fd < 0)
    return -1;
  /* As much as a limit on file sizes allows is still worth having. */
  tm_spool_extend(fd, tm_spool_length_for(0));
  if (lseek(fd, 0, SEEK_END) > 0)
    return fd;
  close(fd);
  unlinkat(folder->lock, name, 0);
  return -1;
}

static int grant(const TmDoor *door, const TmDoorRequest *request)
{
  if (!has_pass(door, request))
    return -1;
  if (request->wish == TM_DOOR_STANDBY)
    return openat(door->folder->lock, TM_STANDBY_NAME, O_RDONLY | O_CLOEXEC);
  if (!door->folder->control)
    return -1;
  char name[TM_SPOOL_NAME_SIZE];
  if (request->wish == TM_DOOR_HEAP_FILE)
    return create_file(door->folder, name, TM_HEAP_FILE_SUFFIX);
  return request->wish == TM_DOOR_SPOOL
             ? create_spool(door->folder)
             : openat(door->folder->lock, TM_CONTROL_NAME, O_RDWR | O_CLOEXEC);
}

/* Takes `fd`, which is -1 for a refusal. */
static void answer(const TmDoor *door, int fd, struct sockaddr_un *asker, socklen_t length)
{
  union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof fd)];
  } extra = {.bytes = {0}};
  extra.header.cmsg_len = CMSG_LEN(sizeof fd);
  extra.header.cmsg_level = SOL_SOCKET;
  extra.header.cmsg_type = SCM_RIGHTS;
  memcpy(extra.bytes + CMSG_LEN(0), &fd, sizeof fd);
  struct msghdr message = {.msg_name = asker,
                           .msg_namelen = length,
                           .msg_iov = &(struct iovec){&(char){0}, 1},
                           .msg_iovlen = 1,
                           .msg_control = &extra,
                           .msg_controllen = fd >= 0 ? sizeof extra : 0};
  sendmsg(door->socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (fd >= 0)
    close(fd);
}

static gpointer serve(gpointer data)
{
  const TmDoor *door = data;
  for (;;) {
    TmDoorRequest request;
    struct sockaddr_un asker;
    socklen_t length = sizeof asker;
    gssize size =
        recvfrom(door->socket, &request, sizeof request, 0, (struct sockaddr *)&asker, &length);
    if (door->closing || (size < 0 && errno != EINTR))
      return NULL;
    if (size == sizeof request)
      answer(door, grant(door, &request), &asker, length);
  }
}

TmDoor *tm_door_open(TmFolder *folder)
{
  TmDoor *door = g_new0(TmDoor, 1);
  door->folder = folder;
  door->pass = make_pass();
  door->socket = door->pass ? socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0) : -1;
  struct sockaddr_un address;
  socklen_t length = door->pass ? tm_door_address(&address, door->pass) : 0;
  if (door->socket < 0 || bind(door->socket, (const struct sockaddr *)&address, length) != 0) {
    tm_door_close(door);
    return NULL;
  }
  door->thread = g_thread_new("tm-door", serve, door);
  return door;
}

void tm_door_close(TmDoor *door)
{
  if (door->thread) {
    door->closing = true;
    shutdown(door->socket, SHUT_RD);
    g_thread_join(door->thread);
  }
  if (door->socket >= 0)
    close(door->socket);
  g_free(door->pass);
  g_free(door);
}

const char *tm_door_get_pass(const TmDoor *door)
{
  return door->pass;
}
