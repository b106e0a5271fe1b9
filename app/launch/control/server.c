#include "launch/control/server.h"

#include "launch/proc/kin.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
  MOST_SILENT = 32, /* clients that have yet to ask; one more pushes the oldest out */
  MOST_CALLS = 32,
  REST_US = 100000, /* after a failure to accept, as for lack of descriptors */
};

struct TmControlServer {
  GPid program;
  const TmService *service;
  gpointer data;
  int socket;
  GThread *listener;
  gboolean is_closing; /* atomic */
  GMutex mutex;
  GCond changed;
  GPtrArray *jobs;
};

typedef struct {
  TmControlServer *server;
  TmClientCall call;
} Job;

/* A program may have changed its user below a wrapper such as su, or only in its workers. Commands
 * that it merely runs as another user give that user no say. */
static gboolean has_ruby_of(GPid program, uid_t user)
{
  g_autoptr(GArray) descendants = tm_process_descendants(program);
  for (guint i = 0; i < descendants->len; i++) {
    GPid pid = g_array_index(descendants, TmLiveProcess, i).pid;
    g_autoptr(GArray) mappings = tm_process_runs_as(pid, user) ? tm_process_mappings(pid) : NULL;
    if (mappings && tm_mappings_find(mappings, "tidemark_native\\.so"))
      return TRUE;
  }
  return FALSE;
}

static gboolean may_control(const TmControlServer *server, struct ucred peer)
{
  /* One from outside a container has no id here, and may only look like the user `nobody`. */
  return peer.uid == 0 ||
         (peer.pid > 0 && (peer.uid == geteuid() || tm_process_runs_as(server->program, peer.uid) ||
                           has_ruby_of(server->program, peer.uid)));
}

/* Returns the connection, or -1. */
static int let_in(const TmControlServer *server)
{
  int client = accept4(server->socket, NULL, NULL, SOCK_CLOEXEC);
  if (client < 0) {
    if (errno != EAGAIN && errno != EINTR)
      g_usleep(REST_US);
    return -1;
  }
  gboolean is_allowed = may_control(server, tm_socket_peer(client));
  TmMessage greeting = {is_allowed ? server->service->greet(server->data) : TM_GREETING_FORBIDDEN};
  if (tm_message_send(client, &greeting, -1) && is_allowed)
    return client;
  close(client);
  return -1;
}

static void free_job(gpointer data)
{
  Job *job = data;
  close(job->call.socket);
  if (job->call.file >= 0)
    close(job->call.file);
  g_free(job);
}

static gpointer work(gpointer data)
{
  Job *job = data;
  TmControlServer *server = job->server;
  server->service->serve(server->data, &job->call);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->mutex);
  g_ptr_array_remove(server->jobs, job);
  g_cond_signal(&server->changed);
  return NULL;
}

/* Takes `client`. */
static void take_request(TmControlServer *server, int client)
{
  Job *job = g_new0(Job, 1);
  job->server = server;
  job->call.socket = client;
  job->call.user = tm_socket_peer(client).uid;
  gboolean has_asked = tm_message_receive(client, &job->call.request, &job->call.file, 0, NULL);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->mutex);
  GThread *thread = has_asked && server->jobs->len < MOST_CALLS
                        ? g_thread_try_new("tm-request", work, job, NULL)
                        : NULL;
  if (thread) {
    g_ptr_array_add(server->jobs, job);
    g_thread_unref(thread);
  } else {
    free_job(job);
  }
}

static gpointer listen_for_clients(gpointer data)
{
  TmControlServer *server = data;
  g_autoptr(GArray) watched = g_array_new(FALSE, FALSE, sizeof(struct pollfd));
  g_array_append_val(watched, ((struct pollfd){server->socket, POLLIN}));
#define WATCHED(i) g_array_index(watched, struct pollfd, i)
  for (;;) {
    int n_ready = poll(&WATCHED(0), watched->len, -1);
    if (g_atomic_int_get(&server->is_closing))
      break;
    for (guint i = watched->len - 1; n_ready > 0 && i > 0; i--) {
      if (WATCHED(i).revents) {
        take_request(server, WATCHED(i).fd);
        g_array_remove_index(watched, i);
      }
    }
    int client = n_ready > 0 && WATCHED(0).revents ? let_in(server) : -1;
    if (client >= 0)
      g_array_append_val(watched, ((struct pollfd){client, POLLIN}));
    if (watched->len > 1 + MOST_SILENT) {
      close(WATCHED(1).fd);
      g_array_remove_index(watched, 1);
    }
  }
  for (guint i = 1; i < watched->len; i++)
    close(WATCHED(i).fd);
  return NULL;
}

TmControlServer *tm_control_server_open(GPid program, const TmService *service, gpointer data)
{
  TmAddress address = {getpid(), program, (guint64)g_random_int() << 32 | g_random_int()};
  int socket = tm_address_listen(&address);
  if (socket < 0)
    return NULL;
  TmControlServer *server = g_new(TmControlServer, 1);
  *server = (TmControlServer){program, service, data, socket};
  g_mutex_init(&server->mutex);
  g_cond_init(&server->changed);
  server->jobs = g_ptr_array_new_with_free_func(free_job);
  server->listener = g_thread_new("tm-control", listen_for_clients, server);
  return server;
}

void tm_control_server_close(TmControlServer *server)
{
  g_atomic_int_set(&server->is_closing, TRUE);
  shutdown(server->socket, SHUT_RD);
  g_thread_join(server->listener);
  close(server->socket);

  g_mutex_lock(&server->mutex);
  for (guint i = 0; i < server->jobs->len; i++) {
    const Job *job = server->jobs->pdata[i];
    if (job->call.request.kind == TM_REQUEST_BORROW)
      shutdown(job->call.socket, SHUT_RD);
  }
  while (server->jobs->len > 0)
    g_cond_wait(&server->changed, &server->mutex);
  g_mutex_unlock(&server->mutex);
  g_ptr_array_unref(server->jobs);
  g_mutex_clear(&server->mutex);
  g_cond_clear(&server->changed);
  g_free(server);
}
