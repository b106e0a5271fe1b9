#include "launch/control/finder.h"

#include "core/error.h"
#include "launch/proc/kin.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

enum {
  GREETING_PATIENCE_MS = 5000,
  START_PATIENCE_US = 2000000, /* for a launcher that does not listen yet */
  START_POLL_US = 50000,
};

typedef gboolean Relation(const TmAddress *address, GPid pid);

typedef struct {
  TmConnection best;
  guint n_found;
  GPid silent; /* a launcher that did not greet, or 0 */
} Search;

void tm_connection_close(TmConnection *connection)
{
  if (connection->socket >= 0)
    close(connection->socket);
  connection->socket = -1;
}

static gboolean is_launcher(const TmAddress *address, GPid pid)
{
  return address->launcher == pid;
}

static gboolean records(const TmAddress *address, GPid pid)
{
  return address->program > 0 && tm_process_depth_below(pid, address->program) >= 0;
}

static gboolean is_wrapped_by(const TmAddress *address, GPid pid)
{
  return tm_process_depth_below(address->launcher, pid) > 0;
}

/* Anybody can listen under any name. */
static gboolean is_genuine(const TmAddress *address, struct ucred peer)
{
  return peer.pid == address->launcher &&
         (peer.uid == 0 || peer.uid == geteuid() ||
          tm_process_depth_below(address->program, address->launcher) == 1 ||
          tm_process_runs_as(address->program, peer.uid));
}

static gint compare_nearest_first(gconstpointer a, gconstpointer b, gpointer pid)
{
  return tm_process_depth_below(GPOINTER_TO_INT(pid), ((const TmAddress *)a)->program) -
         tm_process_depth_below(GPOINTER_TO_INT(pid), ((const TmAddress *)b)->program);
}

/* A program has two launchers while one is attached to it. */
static Search search(Relation *is_related, GPid pid)
{
  Search found = {{-1}};
  g_autoptr(GArray) addresses = tm_addresses_list();
  g_array_sort_with_data(addresses, compare_nearest_first, GINT_TO_POINTER(pid));
  for (guint i = 0; i < addresses->len; i++) {
    const TmAddress *address = &g_array_index(addresses, TmAddress, i);
    g_auto(TmConnection)
        next = {is_related(address, pid) ? tm_address_connect(address, GREETING_PATIENCE_MS) : -1};
    if (next.socket < 0 || !is_genuine(address, tm_socket_peer(next.socket)))
      continue;
    TmMessage greeting;
    if (!tm_message_receive(next.socket, &greeting, NULL, GREETING_PATIENCE_MS, NULL) ||
        greeting.kind > TM_GREETING_RECORDING) {
      found.silent = address->launcher;
    } else if (found.n_found++ == 0 || greeting.kind > found.best.greeting) {
      tm_connection_close(&found.best);
      found.best = (TmConnection){g_steal_fd(&next.socket), greeting.kind};
    }
  }
  return found;
}

TmConnection tm_connect_to_own_launcher(GPid pid)
{
  return search(records, pid).best;
}

static void explain_forbidden(GPid pid, GError **error)
{
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
              _("Process %d belongs to another user. Only that user, or root, can control its "
                "recording."),
              pid);
}

static void explain_absence(GPid pid, GError **error)
{
  if (!tm_process_find(pid, &(TmLiveProcess){0}) && !(kill(pid, 0) != 0 && errno == EPERM))
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("There is no process %d"), pid);
  else if (tm_addresses_are_hidden(pid))
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("Process %d is in a container, or has a network of its own. Run this command in "
                  "there."),
                pid);
  else
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("Process %d is not running under Tidemark. Start it with “tidemark-cli record "
                  "--standby”, or use “tidemark-cli attach”."),
                pid);
}

static guint count_related(Relation *is_related, GPid pid)
{
  g_autoptr(GArray) addresses = tm_addresses_list();
  guint count = 0;
  for (guint i = 0; i < addresses->len; i++)
    count += is_related(&g_array_index(addresses, TmAddress, i), pid) != FALSE;
  return count;
}

static Relation *find_relation(GPid pid)
{
  static Relation *const relations[] = {is_launcher, records, is_wrapped_by};
  gint64 deadline = g_get_monotonic_time() + START_PATIENCE_US;
  for (;; g_usleep(START_POLL_US)) {
    for (gsize i = 0; i < G_N_ELEMENTS(relations); i++)
      if (count_related(relations[i], pid) > 0)
        return relations[i];
    if (g_get_monotonic_time() >= deadline || !tm_process_is_under_cli(pid))
      return NULL;
  }
}

TmConnection tm_connect_to_launcher(GPid pid, GError **error)
{
  Relation *relation = find_relation(pid);
  if (relation == is_wrapped_by && count_related(relation, pid) > 1) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("Several recordings run below process %d. Name the program itself."), pid);
    return (TmConnection){-1};
  }
  Search found = relation ? search(relation, pid) : (Search){{-1}};
  if (found.n_found > 0 && found.best.greeting != TM_GREETING_FORBIDDEN)
    return found.best;
  tm_connection_close(&found.best);
  if (found.n_found > 0)
    explain_forbidden(pid, error);
  else if (found.silent)
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("The Tidemark in process %d does not answer"),
                found.silent);
  else
    explain_absence(pid, error);
  return found.best;
}
