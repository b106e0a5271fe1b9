#include "ui/shell/session/follower.h"

#include "core/reader/live-file.h"
#include "ui/widgets/job.h"

enum {
  /* With the recorder's flushes and the launcher's copying, the view is under a second behind. */
  WAIT_MS = 400
};

struct _TmFollower {
  GObject parent_instance;
  TmJob *job; /* never shown */
  char *path;
  TmLiveFile *file; /* NULL while it follows none */
  guint timer;
};

G_DEFINE_FINAL_TYPE(TmFollower, tm_follower, G_TYPE_OBJECT)

static guint grown_signal;

static void poll_file(gpointer data);

static void wait_for_more(TmFollower *self)
{
  self->timer = g_timeout_add_once(WAIT_MS, poll_file, self);
}

static gpointer read_news(gpointer file, TmProgress *progress, GError **error)
{
  return tm_live_file_read(file, progress, error);
}

/* A file that has only just been made cannot be read yet. */
static void on_read(gpointer data, gpointer result, const GError *error)
{
  TmFollower *self = data;
  g_autoptr(TmSession) session = result;
  g_autofree char *path = g_strdup(self->path);
  if (session ? session->growing : tm_live_file_is_growing(self->file))
    wait_for_more(self);
  else
    tm_follower_set_path(self, NULL);
  if (session)
    g_signal_emit(self, grown_signal, 0, session, path);
}

static void poll_file(gpointer data)
{
  static const TmJobSteps steps = {read_news, on_read, (GDestroyNotify)tm_live_file_unref,
                                   (GDestroyNotify)tm_session_unref};
  TmFollower *self = data;
  self->timer = 0;
  if (tm_live_file_has_news(self->file))
    tm_job_run(self->job, NULL, &steps, tm_live_file_ref(self->file), self);
  else
    wait_for_more(self);
}

void tm_follower_set_path(TmFollower *self, const char *path)
{
  tm_job_abandon(self->job);
  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_pointer(&self->file, tm_live_file_unref);
  g_free(self->path);
  self->path = g_strdup(path);
  self->file = path ? tm_live_file_open(path) : NULL;
  if (self->file)
    wait_for_more(self);
}

gboolean tm_follower_is_growing(TmFollower *self)
{
  return self->file && tm_live_file_is_growing(self->file);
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
