/* What a launcher and its clients say to each other, over a local socket of whole messages. The
 * launcher greets with its state, and the client makes one request. Files pass as descriptors, so
 * that neither side opens a path with the other's rights. */
#pragma once

#include <gio/gio.h>
#include <limits.h>
#include <sys/socket.h>

typedef enum {
  /* Greetings, from the least use to a client to the most. */
  TM_GREETING_FORBIDDEN,
  TM_GREETING_OVER,    /* its one session has ended */
  TM_GREETING_LENT,    /* its program records into another launcher's folder */
  TM_GREETING_WAITING, /* it will attach after a delay */
  TM_GREETING_STANDING_BY,
  TM_GREETING_RECORDING,

  /* Requests. */
  TM_REQUEST_START,    /* optionally with an empty file, its present name in `text`, and `path` */
  TM_REQUEST_STOP,     /* the answer has the session's file and `path` */
  TM_REQUEST_SAVE,     /* the answer has a file, and the `path` of a session that is still open */
  TM_REQUEST_SNAPSHOT, /* answered as STOP with TM_FLAG_CLOSED, and as SAVE for TM_FLAG_WANTS_FILE
                        */
  TM_REQUEST_BORROW,   /* `path` is a folder and `text` its pass; lasts as long as the connection */
  TM_REQUEST_TAKE,     /* follows a closed session's answer: the client has it safe in `path` */

  TM_ANSWER_DONE,   /* `text` is a warning, or empty */
  TM_ANSWER_FAILED, /* `text` says why */
} TmMessageKind;

enum {
  TM_FLAG_WANTS_FILE = 1 << 0,
  TM_FLAG_CLOSED = 1 << 1,  /* the session has ended */
  TM_FLAG_BY_PATH = 1 << 2, /* the launcher writes to `path` itself, and not to the file it got */
};

typedef struct {
  guint32 kind, flags;
  guint32 n_processes; /* that a loan woke */
  char path[PATH_MAX], text[PATH_MAX];
} TmMessage;

/* `file` is -1 for none, and stays the caller's. Never blocks. */
gboolean tm_message_send(int socket, const TmMessage *message, int file);

/* `*file` becomes a regular file or -1. A `timeout_ms` of -1 is for ever. */
gboolean tm_message_receive(int socket, TmMessage *message, int *file, int timeout_ms,
                            GCancellable *cancellable);

/* Where a launcher listens. Anybody can take a name, so it ends in a random part, and clients read
 * it from Linux's list of sockets. */
typedef struct {
  GPid launcher, program;
  guint64 token;
} TmAddress;

/* Both return a socket, or -1. */
int tm_address_listen(const TmAddress *address);
int tm_address_connect(const TmAddress *address, int timeout_ms);

/* TmAddress items: the launchers in our namespace of process ids, and in ours of sockets. */
GArray *tm_addresses_list(void);

/* Whether `pid` sees launchers that we do not, as in a container. */
gboolean tm_addresses_are_hidden(GPid pid);

/* Who is at the other end. Both are -1 where Linux does not say. */
struct ucred tm_socket_peer(int socket);
