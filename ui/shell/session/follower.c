#include "ui/shell/session/follower.h"

#include "core/reader/session-file.h"
#include "import/load.h"
#include "ui/widgets/job.h"

#include <glib/gstdio.h>

enum {
  MIN_WAIT_MS = 500,
  /* Reading and redrawing compete with the program that is being measured. */
  WAIT_PER_READ = 10,
};

struct _TmFollower {
  GObject parent_instance;
  TmJob *job; /* never shown */
  char *path;
  goffset size; /* when it was last read */
  gint64 read_started;
  guint timer;
};

G_DEFINE_FINAL_TYPE(TmFollower, tm_follower, G_TYPE_OBJECT)

static guint grown_signal;

static void poll_file(gpointer data);

static void wait_for_more(TmFollower *self, gint64 milliseconds)
{
  self->timer = g_timeout_add_once(MAX(MIN_WAIT_MS, milliseconds), poll_file, self);
}

static gpointer load(gpointer path, TmProgress *progress, GError **error)
{
  return tm_load_file(path, progress, error);
}

/* A file that has only just been made cannot be read yet; one that has gone is given up. */
static void on_loaded(gpointer data, gpointer result, const GError *error)
{
  TmFollower *self = data;
  g_autoptr(TmSession) session = result;
  g_autofree char *path = g_strdup(self->path);
  if (session ? session->growing : tm_session_file_is_growing(path))
    wait_for_more(self, (g_get_monotonic_time() - self->read_started) / 1000 * WAIT_PER_READ);
  if (session)
    g_signal_emit(self, grown_signal, 0, session, path);
}

static void poll_file(gpointer data)
{
  static const TmJobSteps steps = {load, on_loaded, g_free, (GDestroyNotify)tm_session_unref};
  TmFollower *self = data;
  self->timer = 0;
  GStatBuf status;
  goffset size = g_stat(self->path, &status) == 0 ? status.st_size : 0;
  if (size == self->size && tm_session_file_is_growing(self->path)) {
    wait_for_more(self, 0);
    return;
  }
  self->size = size;
  self->read_started = g_get_monotonic_time();
  tm_job_run(self->job, NULL, &steps, g_strdup(self->path), self);
}

void tm_follower_set_path(TmFollower *self, const char *path)
{
  tm_job_abandon(self->job);
  g_clear_handle_id(&self->timer, g_source_remove);
  g_free(self->path);
  self->path = g_strdup(path);
  self->size = -1;
  if (path)
    wait_for_more(self, 0);
}

TmFollower *tm_follower_new(void)
{
  return g_object_new(TM_TYPE_FOLLOWER, NULL);
}

static void tm_follower_finalize(GObject *object)
{
  TmFollower *self = TM_FOLLOWER(object);
  tm_follower_set_path(self, NULL);
  g_object_unref(self->job);
  G_OBJECT_CLASS(tm_follower_parent_class)->finalize(object);
}

static void tm_follower_class_init(TmFollowerClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_follower_finalize;
  grown_signal = g_signal_new("grown", TM_TYPE_FOLLOWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 2, TM_TYPE_SESSION, G_TYPE_STRING);
}

static void tm_follower_init(TmFollower *self)
{
  self->job = g_object_ref_sink(TM_JOB(tm_job_new()));
}
