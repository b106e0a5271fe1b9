/* Takes a server through one run: waits until it is ready, warms it up, and loads it. */
#pragma once

#include "core/session.h"
#include "launch/recording.h"

/* Shell commands. Either may be NULL. */
typedef struct {
  const char *ready; /* succeeds once the server takes work */
  const char *load;  /* gives it a fixed amount of work */
} TmServerCommands;

static inline gboolean tm_is_server(const TmServerCommands *commands)
{
  return commands->ready || commands->load;
}

/* Blocks, and iterates the thread-default main context.
 * `launch` gives the commands their folder and environment. `measured` gets the second
 * load's times, in Unix seconds; without a load it has no end. */
gboolean tm_server_drive(const TmServerCommands *commands, const TmLaunch *launch,
                         TmRecording *server, TmInterval *measured, GCancellable *cancellable,
                         GError **error);

/* A wrapper can end before its server, which would still hold its port in the next run. This waits
 * for what is left of a process group, and kills that if it does not end. */
void tm_server_await_group(GPid group, guint seconds, GCancellable *cancellable);
