/* What the window does as a run begins and ends. */
#include "launch/history/budget.h"
#include "launch/history/history.h"
#include "ui/shell/window-private.h"
#include "ui/widgets/window-state.h"

#include <glib/gi18n.h>

enum {
  OFFER_SECONDS = 15
};

/* The store also speaks up, with no page, when it sees its own save arrive on the disk. */
static void note_edit(TmWindow *self, TmSetupPages pages)
{
  if (pages)
    self->busy_elsewhere = TRUE;
}

static void forget_toast(TmWindow *self, AdwToast *toast)
{
  if (self->run_toast == toast)
    g_clear_object(&self->run_toast);
}

static void withdraw_toast(TmWindow *self)
{
  g_autoptr(AdwToast) toast = g_steal_pointer(&self->run_toast);
  if (toast)
    adw_toast_dismiss(toast);
}

static void on_started(TmWindow *self)
{
  withdraw_toast(self);
  self->busy_elsewhere = FALSE;
}

/* Results come forward for whoever is only waiting for them. A failure keeps its output in view. */
gboolean tm_window_stays_after_run(TmWindow *self)
{
  if (!tm_runner_get_status(self->runner))
    return FALSE;
  if (tm_runner_has_failed(self->runner))
    return TRUE;
  /* Typing counts as an edit only once it has ended. */
  tm_settings_store_end_typing(tm_workspace_get_store(self->workspace));
  return !self->page->controls_run && (self->busy_elsewhere || !self->page->edits);
}

static void offer_comparison(AdwToast *toast, const char *path)
{
  g_autoptr(TmKeptRun) previous = tm_history_find_previous(path);
  if (!previous)
    return;
  adw_toast_set_button_label(toast, _("Compare with _Previous Run"));
  adw_toast_set_action_name(toast, "win.compare");
  adw_toast_set_action_target(toast, "(^ay^ay)", previous->path, path);
  adw_toast_set_timeout(toast, OFFER_SECONDS);
}

static void tell_ending(TmWindow *self)
{
  self->run_toast = tm_toast_new(tm_runner_get_status(self->runner));
  offer_comparison(self->run_toast, tm_workspace_get_path(self->workspace));
  g_signal_connect_object(self->run_toast, "dismissed", G_CALLBACK(forget_toast), self,
                          G_CONNECT_SWAPPED);
  tm_workspace_show_toast(self->workspace, self->run_toast);
}

/* The news stays until it is dismissed. */
static void trim_history(TmWindow *self)
{
  g_autofree char *news = tm_history_trim(tm_window_state_get_budget(self->state));
  if (!news)
    return;
  g_autoptr(AdwToast) toast = tm_toast_new(news);
  adw_toast_set_timeout(toast, 0);
  tm_workspace_show_toast(self->workspace, toast);
  tm_workspace_notify_history(self->workspace);
}

/* A window that is closing could not say what it removed, so it leaves that to the next run. */
static void on_opened(TmWindow *self, gboolean is_new_run)
{
  withdraw_toast(self);
  if (!is_new_run || self->closing)
    return;
  if (tm_runner_get_status(self->runner) && !tm_runner_has_failed(self->runner))
    tell_ending(self);
  trim_history(self);
}

static void on_finished(TmWindow *self)
{
  if (self->closing && !tm_job_is_running(self->job))
    gtk_window_close(GTK_WINDOW(self));
  else if (tm_runner_has_failed(self->runner))
    tm_workspace_show_page(self->workspace, tm_page_for_run()->id);
}

void tm_window_follow_runs(TmWindow *self)
{
  g_signal_connect_object(self->runner, "started", G_CALLBACK(on_started), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->runner, "finished", G_CALLBACK(on_finished), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->document, "opened", G_CALLBACK(on_opened), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(tm_workspace_get_store(self->workspace), "changed", G_CALLBACK(note_edit),
                          self, G_CONNECT_SWAPPED);
}
