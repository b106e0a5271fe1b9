#include "launch/control/protocol.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/un.h>

/* The number changes with the messages. */
#define NAME_START "tidemark-control1-"

enum {
  BACKLOG = 64
};

typedef union {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(sizeof(int))];
} Enclosure;

gboolean tm_message_send(int socket, const TmMessage *message, int file)
{
  Enclosure enclosure = {.bytes = {0}};
  enclosure.header.cmsg_len = CMSG_LEN(sizeof file);
  enclosure.header.cmsg_level = SOL_SOCKET;
  enclosure.header.cmsg_type = SCM_RIGHTS;
  memcpy(enclosure.bytes + CMSG_LEN(0), &file, sizeof file);
  struct msghdr envelope = {.msg_iov = &(struct iovec){(void *)message, sizeof *message},
                            .msg_iovlen = 1,
                            .msg_control = &enclosure,
                            .msg_controllen = file >= 0 ? sizeof enclosure : 0};
  return sendmsg(socket, &envelope, MSG_DONTWAIT | MSG_NOSIGNAL) == sizeof *message;
}

static gboolean await_input(int socket, int timeout_ms, GCancellable *cancellable)
{
  struct pollfd watched[] = {{socket, POLLIN}, {g_cancellable_get_fd(cancellable), POLLIN}};
  while (poll(watched, G_N_ELEMENTS(watched), timeout_ms) < 0 && errno == EINTR)
    continue;
  if (watched[1].fd >= 0)
    g_cancellable_release_fd(cancellable);
  return watched[0].revents != 0;
}

gboolean tm_message_receive(int socket, TmMessage *message, int *file, int timeout_ms,
                            GCancellable *cancellable)
{
  Enclosure enclosure = {.bytes = {0}};
  /* Linux drops the descriptors that do not fit, so there is room for just one. */
  struct msghdr envelope = {.msg_iov = &(struct iovec){message, sizeof *message},
                            .msg_iovlen = 1,
                            .msg_control = &enclosure,
                            .msg_controllen = file ? CMSG_LEN(sizeof(int)) : 0};
  gboolean is_whole =
      await_input(socket, timeout_ms, cancellable) &&
      recvmsg(socket, &envelope, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) == sizeof *message;
  message->path[sizeof message->path - 1] = message->text[sizeof message->text - 1] = '\0';
  if (!file)
    return is_whole;
  *file = -1;
  if (enclosure.header.cmsg_type == SCM_RIGHTS)
    memcpy(file, enclosure.bytes + CMSG_LEN(0), sizeof *file);
  struct stat facts;
  if (*file >= 0 && !(is_whole && fstat(*file, &facts) == 0 && S_ISREG(facts.st_mode))) {
    close(*file);
    *file = -1;
    return FALSE;
  }
  return is_whole;
}

/* Containers can share their sockets and still number their processes apart. A `pid` of 0, or one
 * that we may not look at, stands for us. */
static char *make_prefix(GPid pid)
{
  g_autofree char *link = g_strdup_printf("/proc/%d/ns/pid", pid);
  struct stat space = {0};
  if (!pid || stat(link, &space) != 0)
    stat("/proc/self/ns/pid", &space);
  return g_strdup_printf(NAME_START "%" G_GUINT64_FORMAT "-", (guint64)space.st_ino);
}

static socklen_t spell(const TmAddress *address, struct sockaddr_un *name)
{
  g_autofree char *prefix = make_prefix(0);
  *name = (struct sockaddr_un){.sun_family = AF_UNIX};
  int length = snprintf(name->sun_path + 1, sizeof name->sun_path - 1, "%s%d-%d-%" G_GUINT64_FORMAT,
                        prefix, address->launcher, address->program, address->token);
  return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (gsize)length);
}

static int give_up(int socket)
{
  int code = errno;
  if (socket >= 0)
    close(socket);
  errno = code;
  return -1;
}

int tm_address_listen(const TmAddress *address)
{
  struct sockaddr_un name;
  socklen_t length = spell(address, &name);
  int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  return fd >= 0 && bind(fd, (struct sockaddr *)&name, length) == 0 && listen(fd, BACKLOG) == 0
             ? fd
             : give_up(fd);
}

int tm_address_connect(const TmAddress *address, int timeout_ms)
{
  struct sockaddr_un name;
  socklen_t length = spell(address, &name);
  struct timeval patience = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
  int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  return fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
                 connect(fd, (struct sockaddr *)&name, length) == 0
             ? fd
             : give_up(fd);
}

/* The names that follow `prefix`, as a set: the list repeats one for each connection. A name can
 * hold any byte, so the list is not read as a string. */
static GHashTable *read_names(const char *list, const char *prefix)
{
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *mark = g_strconcat(" @", prefix, NULL);
  g_autofree char *text = NULL;
  gsize length = 0;
  if (!g_file_get_contents(list, &text, &length, NULL))
    return names;
  for (const char *at = text; (at = memmem(at, length - (gsize)(at - text), mark, strlen(mark)));) {
    at += strlen(mark);
    g_hash_table_add(names, g_strndup(at, strcspn(at, "\n")));
  }
  return names;
}

GArray *tm_addresses_list(void)
{
  g_autofree char *prefix = make_prefix(0);
  g_autoptr(GHashTable) names = read_names("/proc/self/net/unix", prefix);
  GArray *addresses = g_array_new(FALSE, FALSE, sizeof(TmAddress));
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, names);
  for (gpointer name; g_hash_table_iter_next(&iterator, &name, NULL);) {
    TmAddress address;
    if (sscanf(name, "%9d-%9d-%20" G_GUINT64_FORMAT, &address.launcher, &address.program,
               &address.token) == 3)
      g_array_append_val(addresses, address);
  }
  return addresses;
}

gboolean tm_addresses_are_hidden(GPid pid)
{
  g_autofree char *list = g_strdup_printf("/proc/%d/net/unix", pid);
  g_autofree char *their_prefix = make_prefix(pid), *our_prefix = make_prefix(0);
  g_autoptr(GHashTable) theirs = read_names(list, their_prefix);
  g_autoptr(GHashTable) ours = read_names("/proc/self/net/unix", our_prefix);
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, theirs);
  for (gpointer name; g_hash_table_iter_next(&iterator, &name, NULL);)
    if (g_hash_table_contains(ours, name))
      return FALSE;
  return g_hash_table_size(theirs) > 0;
}

struct ucred tm_socket_peer(int socket)
{
  struct ucred peer = {-1, (uid_t)-1, (gid_t)-1};
  getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
  return peer;
}
