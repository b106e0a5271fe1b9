#include "ui/shell/session/document.h"

#include "core/hosts.h"
#include "import/load.h"
#include "launch/history/history.h"
#include "launch/recovery.h"
#include "ui/shell/session/follower.h"
#include "ui/shell/session/recent-files.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

#define DOCUMENT_KEY "tm-document"

struct _TmDocument {
  GObject parent_instance;
  TmWorkspace *workspace;
  TmJob *job;
  TmFollower *follower;
  char *opening_path; /* NULL for bytes and streams */
  char *opening_name;
  gboolean opening_run; /* one that has only just been recorded or recovered */
  TmContinue *after_saving;
};

G_DEFINE_FINAL_TYPE(TmDocument, tm_document, G_TYPE_OBJECT)

static guint opened_signal, changed_signal;

static gboolean is_unsaved(const char *path)
{
  return path && tm_unsaved_contains(path);
}

static const char *get_path(TmDocument *self)
{
  return tm_workspace_get_path(self->workspace);
}

static char *name_of(const char *path)
{
  g_autoptr(TmKeptRun) run = tm_history_find(path);
  if (run)
    return tm_kept_run_name(run);
  return is_unsaved(path) ? g_strdup(_("New Run")) : g_filename_display_basename(path);
}

static void set_source(TmDocument *self, const char *path, const char *name)
{
  if (get_path(self) && g_strcmp0(get_path(self), path) != 0)
    tm_unsaved_discard(get_path(self));
  tm_workspace_set_source(self->workspace, path, name);
}

static void show_session(TmDocument *self, TmSession *session, const char *path, const char *name)
{
  TmSession *old = tm_workspace_get_session(self->workspace);
  gboolean reloaded = old && path && g_strcmp0(path, get_path(self)) == 0 &&
                      (old->growing || is_unsaved(path) || self->opening_run);
  set_source(self, path, name);
  tm_workspace_set_session(self->workspace, session, reloaded);
  g_signal_emit(self, changed_signal, 0);
}

static void on_grown(TmDocument *self, TmSession *session, const char *path)
{
  g_autofree char *name = name_of(path);
  if (session->processes->len > 0 || g_strcmp0(path, get_path(self)) == 0)
    show_session(self, session, path, name);
}

static void on_loaded(gpointer data, gpointer result, const GError *error)
{
  TmDocument *self = data;
  g_autoptr(TmSession) session = result;
  g_autofree char *path = g_steal_pointer(&self->opening_path);
  g_autofree char *name = g_steal_pointer(&self->opening_name);
  gboolean is_new_run = self->opening_run;
  if (error) {
    self->opening_run = FALSE;
    g_autofree char *heading = g_strdup_printf(_("Cannot Open “%s”"), name);
    tm_show_error(GTK_WIDGET(self->job), heading, error);
    return;
  }
  tm_follower_set_path(self->follower, session->growing ? path : NULL);
  show_session(self, session, path, name);
  self->opening_run = FALSE;
  if (is_new_run)
    tm_workspace_notify_history(self->workspace);
  else if (path && !is_unsaved(path) && !tm_document_is_kept(self))
    tm_recent_files_add(path);
  for (guint i = 0; i < session->hosts->len; i++)
    tm_recent_files_add(tm_session_host(session, i)->path);
  g_signal_emit(self, opened_signal, 0, is_new_run);
}

static void begin_loading(TmDocument *self, const TmJobSteps *steps, gpointer input,
                          const char *path, const char *name)
{
  g_free(self->opening_path);
  g_free(self->opening_name);
  self->opening_path = g_strdup(path);
  self->opening_name = g_strdup(name);
  self->opening_run = FALSE;
  g_autofree char *title = g_strdup_printf(_("Opening “%s”"), name);
  tm_job_run(self->job, title, steps, input, self);
}

static gpointer load_file(gpointer path, TmProgress *progress, GError **error)
{
  return tm_load_file(path, progress, error);
}

static gpointer load_bytes(gpointer bytes, TmProgress *progress, GError **error)
{
  return tm_load_bytes(bytes, progress, error);
}

void tm_document_open(TmDocument *self, const char *path)
{
  static const TmJobSteps steps = {load_file, on_loaded, g_free, (GDestroyNotify)tm_session_unref};
  gboolean is_input = g_str_equal(path, "-");
  g_autofree char *name = is_input ? g_strdup(_("Standard Input")) : name_of(path);
  gboolean can_reopen = !is_input && g_file_test(path, G_FILE_TEST_IS_REGULAR);
  begin_loading(self, &steps, g_strdup(path), can_reopen ? path : NULL, name);
}

void tm_document_open_bytes(TmDocument *self, GBytes *bytes, const char *name)
{
  static const TmJobSteps steps = {load_bytes, on_loaded, (GDestroyNotify)g_bytes_unref,
                                   (GDestroyNotify)tm_session_unref};
  begin_loading(self, &steps, g_bytes_ref(bytes), NULL, name);
}

static gpointer load_files(gpointer paths, TmProgress *progress, GError **error)
{
  return tm_load_files(paths, progress, error);
}

static void open_together(TmDocument *self, const char *const *paths, const char *name)
{
  static const TmJobSteps steps = {load_files, on_loaded, (GDestroyNotify)g_strfreev,
                                   (GDestroyNotify)tm_session_unref};
  begin_loading(self, &steps, g_strdupv((char **)paths), NULL, name);
}

void tm_document_open_sessions(TmDocument *self, const char *const *paths)
{
  guint count = g_strv_length((char **)paths);
  g_autofree char *number = tm_format_value(count, TM_UNIT_COUNT);
  g_autofree char *name = g_strdup_printf(ngettext("%s Session", "%s Sessions", count), number);
  open_together(self, paths, name);
}

void tm_document_open_dumps(TmDocument *self, const char *const *paths)
{
  guint count = g_strv_length((char **)paths);
  g_autofree char *number = tm_format_value(count, TM_UNIT_COUNT);
  g_autofree char *name = g_strdup_printf(ngettext("%s Heap Dump", "%s Heap Dumps", count), number);
  open_together(self, paths, name);
}

/* A run whose figures cannot be written is still listed, by its name and size. */
static gpointer load_new_run(gpointer path, TmProgress *progress, GError **error)
{
  TmSession *session = tm_load_file(path, progress, error);
  g_autoptr(TmKeptRun) run = session ? tm_history_find(path) : NULL;
  if (run)
    tm_kept_run_set_figures(run->folder, session, NULL);
  return session;
}

void tm_document_open_new_run(TmDocument *self, const char *unsaved_path)
{
  static const TmJobSteps steps = {load_new_run, on_loaded, g_free,
                                   (GDestroyNotify)tm_session_unref};
  g_autoptr(GError) error = NULL;
  g_autoptr(TmKeptRun) run = tm_history_keep(unsaved_path, &error);
  const char *path = run ? run->path : unsaved_path;
  g_autofree char *name = name_of(path);
  if (g_strcmp0(unsaved_path, get_path(self)) == 0)
    tm_workspace_set_source(self->workspace, path, name);
  begin_loading(self, &steps, g_strdup(path), path, name);
  self->opening_run = TRUE;
  if (!run)
    tm_show_error(GTK_WIDGET(self->job), _("Cannot Keep the Run in the History"), error);
}

static void follow(TmDocument *self, const char *path)
{
  tm_job_abandon(self->job);
  g_clear_pointer(&self->opening_path, g_free);
  self->opening_run = FALSE;
  tm_follower_set_path(self->follower, path);
}

/* The recording is shown as soon as it holds a Ruby process. */
static void on_run_started(TmDocument *self, TmRunner *runner)
{
  follow(self, tm_recording_get_path(tm_runner_get_recording(runner)));
}

static void on_run_ended(TmDocument *self, TmRunner *runner)
{
  TmRecording *recording = tm_runner_get_recording(runner);
  const char *path = tm_recording_get_path(recording);
  if (tm_recording_get_problem(recording) && g_strcmp0(path, get_path(self)) != 0) {
    const TmSession *shown = tm_workspace_get_session(self->workspace);
    tm_follower_set_path(self->follower, shown && shown->growing ? get_path(self) : NULL);
    tm_unsaved_discard(path);
  } else {
    follow(self, NULL);
    tm_document_open_new_run(self, path);
  }
}

gboolean tm_document_is_unsaved(TmDocument *self)
{
  return is_unsaved(get_path(self)) || is_unsaved(self->opening_path);
}

gboolean tm_document_is_kept(TmDocument *self)
{
  g_autoptr(TmKeptRun) run = tm_history_find(get_path(self));
  return run != NULL;
}

static void on_history_changed(TmDocument *self)
{
  g_autoptr(TmKeptRun) run = tm_history_find(get_path(self));
  g_autofree char *name = run ? tm_kept_run_name(run) : NULL;
  if (run)
    tm_workspace_set_source(self->workspace, run->path, name);
  g_signal_emit(self, changed_signal, 0);
}

gboolean tm_document_can_save(TmDocument *self)
{
  TmSession *session = tm_workspace_get_session(self->workspace);
  return session && session->recorded && get_path(self) &&
         g_file_test(get_path(self), G_FILE_TEST_EXISTS) &&
         !(session->growing && tm_follower_is_growing(self->follower));
}

static void continue_after_saving(TmDocument *self)
{
  TmContinue *then = self->after_saving;
  self->after_saving = NULL;
  if (then)
    then(gtk_widget_get_root(GTK_WIDGET(self->job)));
}

static gpointer copy_file(gpointer input, TmProgress *progress, GError **error)
{
  char **paths = input;
  return tm_session_file_save_as(paths[0], paths[1], progress, error) ? g_strdup(paths[1]) : NULL;
}

static void on_saved(gpointer data, gpointer result, const GError *error)
{
  TmDocument *self = data;
  g_autofree char *path = result;
  if (error) {
    tm_show_error(GTK_WIDGET(self->job), _("Cannot Save the Session"), error);
    return;
  }
  g_autofree char *name = name_of(path);
  set_source(self, path, name);
  tm_recent_files_add(path);
  tm_workspace_toast(self->workspace, _("Saved as “%s”"), name);
  g_signal_emit(self, changed_signal, 0);
  continue_after_saving(self);
}

static void on_target_chosen(gpointer job, const char *const *paths)
{
  static const TmJobSteps steps = {copy_file, on_saved, (GDestroyNotify)g_strfreev, g_free};
  TmDocument *self = g_object_get_data(job, DOCUMENT_KEY);
  if (!self || !paths || !get_path(self))
    return;
  /* The chooser asked about replacing only the name as it was typed. */
  g_autofree char *suffixed = g_strconcat(paths[0], ".tidemark", NULL);
  gboolean as_typed =
      g_str_has_suffix(paths[0], ".tidemark") || g_file_test(suffixed, G_FILE_TEST_EXISTS);
  const char *from_and_to[] = {get_path(self), as_typed ? paths[0] : suffixed, NULL};
  tm_job_run(self->job, _("Saving"), &steps, g_strdupv((char **)from_and_to), self);
}

static char *suggest_name(TmDocument *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  g_autoptr(TmKeptRun) run = tm_history_find(get_path(self));
  if (run && run->given_name)
    return g_strdelimit(g_strconcat(run->given_name, ".tidemark", NULL), "/", '-');
  if (!run && !is_unsaved(get_path(self)))
    return name_of(get_path(self));
  return tm_session_file_default_name(session->started_at);
}

void tm_document_save(TmDocument *self, TmContinue *then)
{
  g_autofree char *name = suggest_name(self);
  self->after_saving = then;
  tm_choose_files(GTK_WIDGET(self->job), TM_CHOOSE_SAVE, _("Save Session"), name, on_target_chosen);
}

static void on_release_answered(gpointer job, const char *reply)
{
  TmDocument *self = g_object_get_data(job, DOCUMENT_KEY);
  if (self && g_str_equal(reply, "save"))
    tm_document_save(self, self->after_saving);
  else if (self && g_str_equal(reply, "discard"))
    continue_after_saving(self);
}

void tm_document_release(TmDocument *self, TmContinue *then)
{
  const TmReply replies[] = {
      {"cancel", _("_Cancel")},
      {"discard", _("_Discard"), ADW_RESPONSE_DESTRUCTIVE},
      {"save", _("_Save…"), ADW_RESPONSE_SUGGESTED},
      {NULL},
  };
  self->after_saving = then;
  /* A recording that has not been shown yet stays on disk, and is offered at the next start. */
  if (is_unsaved(get_path(self)))
    tm_ask(GTK_WIDGET(self->job), _("Save the Session?"),
           _("This run could not be kept in the history, and will be lost."), replies,
           on_release_answered);
  else
    continue_after_saving(self);
}

void tm_document_close(TmDocument *self)
{
  follow(self, NULL);
  set_source(self, NULL, NULL);
}

TmDocument *tm_document_new(TmWorkspace *workspace, TmJob *job)
{
  TmDocument *self = g_object_new(TM_TYPE_DOCUMENT, NULL);
  self->workspace = g_object_ref(workspace);
  self->job = g_object_ref(job);
  g_object_set_data(G_OBJECT(job), DOCUMENT_KEY, self);
  self->follower = tm_follower_new();
  g_signal_connect_object(self->follower, "grown", G_CALLBACK(on_grown), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "history-changed", G_CALLBACK(on_history_changed), self,
                          G_CONNECT_SWAPPED);
  TmRunner *runner = tm_workspace_get_runner(workspace);
  g_signal_connect_object(runner, "started", G_CALLBACK(on_run_started), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "ended", G_CALLBACK(on_run_ended), self, G_CONNECT_SWAPPED);
  return self;
}

static void tm_document_finalize(GObject *object)
{
  TmDocument *self = TM_DOCUMENT(object);
  g_object_set_data(G_OBJECT(self->job), DOCUMENT_KEY, NULL);
  g_object_unref(self->follower);
  g_object_unref(self->job);
  g_object_unref(self->workspace);
  g_free(self->opening_path);
  g_free(self->opening_name);
  G_OBJECT_CLASS(tm_document_parent_class)->finalize(object);
}

static void tm_document_class_init(TmDocumentClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_document_finalize;
  opened_signal = g_signal_new("opened", TM_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  changed_signal = g_signal_new("changed", TM_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void tm_document_init(TmDocument *self)
{
}
