/* Listens for a program's clients, lets in those who may control it, and serves each request on a
 * thread of its own. It sleeps while nobody calls. */
#pragma once

#include "launch/control/protocol.h"

typedef struct TmControlServer TmControlServer;

typedef struct {
  int socket;
  uid_t user;
  TmMessage request;
  int file; /* that came with it, or -1; the server closes it */
} TmClientCall;

typedef struct {
  TmMessageKind (*greet)(gpointer data); /* must not block */
  void (*serve)(gpointer data, const TmClientCall *call);
} TmService;

/* NULL, with errno set, where the system allows no such socket. */
TmControlServer *tm_control_server_open(GPid program, const TmService *service, gpointer data);

/* Waits for the requests in hand. Loans end. */
void tm_control_server_close(TmControlServer *server);
