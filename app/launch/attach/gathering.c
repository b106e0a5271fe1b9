#include "launch/attach/gathering.h"

#include "core/error.h"
#include "format/mailbox.h"
#include "launch/attach/errand.h"
#include "launch/attach/identity.h"
#include "launch/attach/obstacles.h"
#include "launch/attach/reach.h"
#include "launch/attach/seccomp.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
  PATIENCE_US = 10000000,
  PATIENCE_WHILE_BUSY_US = 60000000,
  TRY_US = 3000000, /* for one process, while the others wait */
  FIRST_REMINDER_US = 1000000,
  POLL_US = 10000,
  BUSY_TICKS = 50, /* of CPU time, in one period of patience */
};

typedef enum {
  GUEST_PENDING,
  GUEST_JOINED,
  GUEST_LEFT_OUT,
} GuestState;

typedef struct {
  TmLiveProcess process;
  GuestState state;
  TmRubyImage *image;
  char *library, *code;
  gint64 invited_at, deadline, send_at, reminder_gap; /* monotonic µs */
  GError *problem;                                    /* the latest */
} Guest;

typedef struct {
  const TmInvitation *invitation;
  const char *folder_name;
  GPtrArray *guests; /* the head first */
} Gathering;

static void free_guest(gpointer data)
{
  Guest *guest = data;
  g_clear_pointer(&guest->image, tm_ruby_image_free);
  g_clear_error(&guest->problem);
  g_free(guest->library);
  g_free(guest->code);
  g_free(guest);
}

static void add_guest(Gathering *gathering, const TmLiveProcess *process)
{
  for (guint i = 0; i < gathering->guests->len; i++)
    if (((Guest *)gathering->guests->pdata[i])->process.pid == process->pid)
      return;
  Guest *guest = g_new(Guest, 1);
  *guest = (Guest){.process = *process, .reminder_gap = FIRST_REMINDER_US};
  g_ptr_array_add(gathering->guests, guest);
}

static void add_workers(Gathering *gathering, GPid head)
{
  g_autoptr(GArray) descendants = tm_process_descendants(head);
  for (guint i = 0; i < descendants->len; i++) {
    const TmLiveProcess *process = &g_array_index(descendants, TmLiveProcess, i);
    g_autoptr(GArray) mappings = tm_process_mappings(process->pid);
    if (tm_is_ruby(process->pid, mappings))
      add_guest(gathering, process);
  }
}

/* Takes `reason`. */
static void leave_out(Guest *guest, char *reason)
{
  g_clear_error(&guest->problem);
  guest->problem = g_error_new_literal(TM_ERROR, TM_ERROR_LAUNCH, reason);
  guest->state = GUEST_LEFT_OUT;
  g_free(reason);
}

static gboolean prepare(Guest *guest, const TmInvitation *invitation)
{
  GPid pid = guest->process.pid;
  guest->image = tm_ruby_image_open(&guest->process, &guest->problem);
  const char *loader =
      guest->image ? tm_reach_choose_loader(pid, invitation->loaders, &guest->problem) : NULL;
  if (!loader ||
      !tm_reach_check_session(pid, invitation->folder, invitation->pass != NULL, &guest->problem))
    return FALSE;
  if (tm_seccomp_is_stricter(pid))
    invitation->control->may_schedule = invitation->control->may_fork = false;
  g_autofree char *home = g_path_get_dirname(loader);
  guest->library = g_build_filename(home, TM_ERRAND_LIBRARY, NULL);
  guest->code = tm_errand_to_join(loader, invitation->folder, invitation->pass);
  guest->invited_at = g_get_monotonic_time();
  guest->deadline = guest->invited_at + PATIENCE_US;
  return TRUE;
}

/* An errand can be lost, as in a fiber that is never resumed, so it is repeated. */
static void invite(Guest *guest, const TmInvitation *invitation)
{
  char *obstacle = guest->code ? NULL : tm_attach_obstacle(&guest->process);
  if (obstacle) {
    leave_out(guest, obstacle);
  } else if (!guest->code && !prepare(guest, invitation)) {
    guest->state = GUEST_LEFT_OUT;
  } else {
    g_clear_error(&guest->problem);
    gint64 deadline = MIN(g_get_monotonic_time() + TRY_US, guest->deadline);
    if (tm_errand_send(guest->image, guest->library, guest->code, deadline, invitation->cancellable,
                       &guest->problem)) {
      guest->send_at = g_get_monotonic_time() + guest->reminder_gap;
      guest->reminder_gap *= 2;
    } else if (guest->send_at == 0 && guest->problem->code != TM_ERROR_LIMIT) {
      guest->state = GUEST_LEFT_OUT;
    } else if (guest->send_at != 0) {
      guest->send_at = g_get_monotonic_time() + guest->reminder_gap;
    }
  }
}

/* The recorder's own reason, if it may write in the folder. */
static char *read_refusal(const TmInvitation *invitation)
{
  g_autofree char *path = g_build_filename(invitation->folder, TM_UNSUPPORTED_NAME, NULL);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL) || !strchr(text, '\n'))
    return NULL;
  return g_utf8_make_valid(text, (gssize)strcspn(text, "\n"));
}

static char *explain_absence(const Guest *guest, const char *refusal)
{
  GPid pid = guest->process.pid;
  if (refusal)
    return g_strdup_printf(_("The recorder cannot run in process %d: %s."), pid, refusal);
  if (guest->problem)
    return g_strdup(guest->problem->message);
  return g_strdup_printf(_("Process %d did not start the recorder in time. Its main thread may be "
                           "held up in native code, or it may be unable to start a thread or to "
                           "read the recorder’s files."),
                         pid);
}

/* The thread that loads the recorder waits for each busy thread's turn, a dozen times over. */
static gboolean is_overdue(Guest *guest)
{
  if (g_get_monotonic_time() < guest->deadline)
    return FALSE;
  TmLiveProcess now;
  if (guest->problem || guest->deadline - guest->invited_at >= PATIENCE_WHILE_BUSY_US ||
      !tm_process_find(guest->process.pid, &now) ||
      now.user_time - guest->process.user_time < BUSY_TICKS)
    return TRUE;
  guest->process.user_time = now.user_time;
  guest->deadline += PATIENCE_US;
  return FALSE;
}

static void tend(Guest *guest, const Gathering *gathering)
{
  GPid pid = guest->process.pid;
  g_autoptr(GArray) mappings = tm_process_mappings(pid);
  /* A refusal does not say whose it is. */
  g_autofree char *refusal = read_refusal(gathering->invitation);
  gboolean is_late = guest->code && (is_overdue(guest) || (refusal && gathering->guests->len == 1));
  if (tm_mappings_have_spool(mappings, gathering->folder_name))
    guest->state = GUEST_JOINED;
  else if (!guest->code && tm_mappings_have_spool(mappings, NULL))
    leave_out(guest, tm_attach_explain_recorded(pid));
  else if (guest->image && tm_ruby_image_phase(guest->image) == TM_IMAGE_GONE)
    leave_out(guest, tm_attach_explain_gone(pid));
  else if (is_late)
    leave_out(guest, explain_absence(guest, refusal));
  else if (g_get_monotonic_time() >= guest->send_at)
    invite(guest, gathering->invitation);
}

static guint count(const Gathering *gathering, GuestState state)
{
  guint n = 0;
  for (guint i = 0; i < gathering->guests->len; i++)
    n += ((Guest *)gathering->guests->pdata[i])->state == state;
  return n;
}

static void tend_all(const Gathering *gathering)
{
  GCancellable *cancellable = gathering->invitation->cancellable;
  while (count(gathering, GUEST_PENDING) > 0 && !g_cancellable_is_cancelled(cancellable)) {
    g_usleep(POLL_US);
    for (guint i = 0; i < gathering->guests->len; i++) {
      Guest *guest = gathering->guests->pdata[i];
      if (guest->state == GUEST_PENDING)
        tend(guest, gathering);
    }
  }
}

/* A worker that has ended, or was only on its way to run a command, is not missed. */
static void report_absent(const Gathering *gathering)
{
  const TmInvitation *invitation = gathering->invitation;
  for (guint i = 0; i < gathering->guests->len; i++) {
    const Guest *guest = gathering->guests->pdata[i];
    if (guest->state == GUEST_LEFT_OUT && tm_process_is_alive(&guest->process) &&
        !(guest->image && tm_ruby_image_phase(guest->image) == TM_IMAGE_GONE))
      invitation->left_out(invitation->data, guest->process.pid, guest->problem->message);
  }
}

guint tm_gather(const TmLiveProcess *head, const TmInvitation *invitation, GError **error)
{
  g_autofree char *folder_name = g_path_get_basename(invitation->folder);
  g_autoptr(GPtrArray) guests = g_ptr_array_new_with_free_func(free_guest);
  Gathering gathering = {invitation, folder_name, guests};
  add_guest(&gathering, head);
  /* The second round finds those that were forked before their parents had joined. */
  for (int round = 0; round < 2; round++) {
    add_workers(&gathering, head->pid);
    tend_all(&gathering);
  }
  guint n_joined = count(&gathering, GUEST_JOINED);
  const Guest *first = guests->pdata[0];
  if (n_joined > 0)
    report_absent(&gathering);
  else if (g_cancellable_is_cancelled(invitation->cancellable))
    g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH,
                        _("Nothing was recorded, because attaching was called off."));
  else
    g_propagate_error(error, g_error_copy(first->problem));
  return n_joined;
}
