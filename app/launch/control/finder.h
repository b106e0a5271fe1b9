/* Finds the launcher that a process id stands for, and makes sure that it is that one. */
#pragma once

#include "launch/control/protocol.h"

typedef struct {
  int socket; /* -1 for none */
  TmMessageKind greeting;
} TmConnection;

void tm_connection_close(TmConnection *connection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmConnection, tm_connection_close)

/* To the launcher that records `pid` itself or an ancestor of it, if there is one. */
TmConnection tm_connect_to_own_launcher(GPid pid);

/* `pid` may also be a launcher's, or that of a wrapper around just one. Fails unless we may control
 * it. */
TmConnection tm_connect_to_launcher(GPid pid, GError **error);
