/* Has a running Ruby, and the Rubies that descend from it, join a session. */
#pragma once

#include "format/spool.h"
#include "launch/proc/process.h"

#include <gio/gio.h>

typedef struct {
  const char *const *loaders; /* paths of tidemark_recorder.rb, the best first */
  const char *folder;
  const char *pass; /* may be NULL */
  TmControl *control;
  GCancellable *cancellable;

  /* Hears of each process that is left out of a session that others have joined. */
  void (*left_out)(gpointer data, GPid pid, const char *reason);
  gpointer data;
} TmInvitation;

/* Returns how many have joined, or 0 with an error. Blocks, for ten seconds at most, or a
 * minute if the program is busy. */
guint tm_gather(const TmLiveProcess *head, const TmInvitation *invitation, GError **error);
