#include "ui/widgets/workspace.h"

#include "analysis/profile/request-set.h"
#include "settings/settings-merge.h"

#include <glib/gi18n.h>

struct _TmWorkspace {
  GObject parent_instance;
  TmSettingsStore *store;
  TmSession *session;
  char *path;
  char *name;
  TmScope scope;
  TmInterval visible;
  TmFocus focus;
  TmMethodView method_view;
  TmTimelineImage timeline_looks;
  TmRunner *runner;
  GPtrArray *undo_steps; /* UndoStep, oldest first */
  AdwToast *undo_toast;  /* of the latest step */
};

typedef struct {
  TmUndo *undo;
  gpointer data;
  GDestroyNotify free_data;
} UndoStep;

G_DEFINE_FINAL_TYPE(TmWorkspace, tm_workspace, G_TYPE_OBJECT)

enum {
  SESSION_CHANGED,
  SCOPE_CHANGED,
  VISIBLE_CHANGED,
  FOCUS_CHANGED,
  SHOW_PAGE,
  COMPARE,
  HISTORY_CHANGED,
  TOAST,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

TmWorkspace *tm_workspace_new(TmSettingsStore *store)
{
  TmWorkspace *self = g_object_new(TM_TYPE_WORKSPACE, NULL);
  self->store = g_object_ref(store);
  self->runner = tm_runner_new(store);
  return self;
}

TmSession *tm_workspace_get_session(TmWorkspace *self)
{
  return self->session;
}

const char *tm_workspace_get_path(TmWorkspace *self)
{
  return self->path;
}

const char *tm_workspace_get_name(TmWorkspace *self)
{
  return self->name;
}

void tm_workspace_set_source(TmWorkspace *self, const char *path, const char *name)
{
  g_autofree char *old_path = self->path;
  g_autofree char *old_name = self->name;
  self->path = g_strdup(path);
  self->name = g_strdup(name);
}

static void reset_view(TmWorkspace *self)
{
  self->scope = TM_SCOPE_WHOLE;
  self->visible = (TmInterval){-INFINITY, INFINITY};
  self->focus = (TmFocus){0};
}

static void carry_view_over(TmWorkspace *self, const TmSession *old, const TmSession *session)
{
  self->focus = tm_focus_carry(old, self->focus, session);
  self->scope.requests = tm_request_choice_carry(old, self->scope.requests, session);
  if (self->scope.process >= session->processes->len)
    self->scope.process = TM_NONE;
  if (self->scope.thread >= session->threads->len)
    self->scope.thread = TM_NONE;
}

void tm_workspace_set_session(TmWorkspace *self, TmSession *session, gboolean reloaded)
{
  g_autoptr(TmSession) old = self->session;
  self->session = session ? tm_session_ref(session) : NULL;
  reloaded = reloaded && old && session;
  if (reloaded)
    carry_view_over(self, old, session);
  else
    reset_view(self);
  g_signal_emit(self, signals[SESSION_CHANGED], 0, reloaded);
}

const TmScope *tm_workspace_get_scope(TmWorkspace *self)
{
  return &self->scope;
}

void tm_workspace_set_scope(TmWorkspace *self, const TmScope *scope)
{
  const TmScope *old = &self->scope;
  if (old->from == scope->from && old->to == scope->to && old->process == scope->process &&
      old->thread == scope->thread && old->all_collections == scope->all_collections &&
      tm_request_choice_equal(&old->requests, &scope->requests))
    return;
  self->scope = *scope;
  g_signal_emit(self, signals[SCOPE_CHANGED], 0);
}

void tm_workspace_select_range(TmWorkspace *self, double from, double to)
{
  TmScope scope = self->scope;
  scope.from = MIN(from, to);
  scope.to = MAX(from, to);
  tm_workspace_set_scope(self, &scope);
}

gboolean tm_workspace_is_zoomed(TmWorkspace *self)
{
  return isfinite(self->visible.start) && isfinite(self->visible.end);
}

TmInterval tm_workspace_get_visible(TmWorkspace *self)
{
  if (tm_workspace_is_zoomed(self))
    return self->visible;
  return self->session ? (TmInterval){self->session->start, self->session->end}
                       : (TmInterval){0, 1};
}

void tm_workspace_set_visible(TmWorkspace *self, double from, double to)
{
  if (self->visible.start == from && self->visible.end == to)
    return;
  self->visible = (TmInterval){from, to};
  g_signal_emit(self, signals[VISIBLE_CHANGED], 0);
}

TmFocus tm_workspace_get_focus(TmWorkspace *self)
{
  return self->focus;
}

void tm_workspace_set_focus(TmWorkspace *self, TmFocus focus)
{
  focus = tm_focus_carry(self->session, focus, self->session);
  if (tm_focus_equal(self->focus, focus))
    return;
  self->focus = focus;
  g_signal_emit(self, signals[FOCUS_CHANGED], 0);
}

const TmMethodView *tm_workspace_get_method_view(TmWorkspace *self)
{
  return &self->method_view;
}

void tm_workspace_set_method_view(TmWorkspace *self, const TmMethodView *view)
{
  self->method_view = *view;
}

const TmTimelineImage *tm_workspace_get_timeline_looks(TmWorkspace *self)
{
  return &self->timeline_looks;
}

void tm_workspace_set_timeline_looks(TmWorkspace *self, const TmTimelineImage *looks)
{
  self->timeline_looks = *looks;
}

TmSettingsStore *tm_workspace_get_store(TmWorkspace *self)
{
  return self->store;
}

TmRunner *tm_workspace_get_runner(TmWorkspace *self)
{
  return self->runner;
}

void tm_workspace_show_page(TmWorkspace *self, const char *name)
{
  g_signal_emit(self, signals[SHOW_PAGE], 0, name);
}

void tm_workspace_compare(TmWorkspace *self, const char *base_path, const char *new_path)
{
  g_signal_emit(self, signals[COMPARE], 0, base_path, new_path);
  tm_workspace_show_page(self, "compare");
}

void tm_workspace_notify_history(TmWorkspace *self)
{
  g_signal_emit(self, signals[HISTORY_CHANGED], 0);
}

AdwToast *tm_toast_new(const char *text)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", valid, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                   PANGO_WRAP_WORD_CHAR, "natural-wrap-mode", GTK_NATURAL_WRAP_NONE, NULL);
  return g_object_new(ADW_TYPE_TOAST, "custom-title", label, "priority", ADW_TOAST_PRIORITY_HIGH,
                      NULL);
}

void tm_workspace_show_toast(TmWorkspace *self, AdwToast *toast)
{
  g_signal_emit(self, signals[TOAST], 0, toast);
}

void tm_workspace_toast(TmWorkspace *self, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autoptr(AdwToast) toast = tm_toast_new(text);
  g_signal_emit(self, signals[TOAST], 0, toast);
}

static void free_undo_step(gpointer data)
{
  UndoStep *step = data;
  if (step->free_data)
    step->free_data(step->data);
  g_free(step);
}

static void forget_undo_toast(TmWorkspace *self, AdwToast *toast)
{
  if (self->undo_toast == toast)
    g_clear_object(&self->undo_toast);
}

static void dismiss_undo_toast(TmWorkspace *self)
{
  g_autoptr(AdwToast) toast = g_steal_pointer(&self->undo_toast);
  if (toast)
    adw_toast_dismiss(toast);
}

static gboolean undo_latest(TmWorkspace *self)
{
  if (self->undo_steps->len == 0)
    return FALSE;
  UndoStep *step = g_ptr_array_steal_index(self->undo_steps, self->undo_steps->len - 1);
  step->undo(self, step->data);
  free_undo_step(step);
  return TRUE;
}

gboolean tm_workspace_undo(TmWorkspace *self)
{
  dismiss_undo_toast(self);
  return undo_latest(self);
}

void tm_workspace_toast_undo(TmWorkspace *self, const char *text, TmUndo *undo, gpointer data,
                             GDestroyNotify free_data)
{
  dismiss_undo_toast(self);
  UndoStep step = {undo, data, free_data};
  g_ptr_array_add(self->undo_steps, g_memdup2(&step, sizeof step));

  self->undo_toast = tm_toast_new(text);
  adw_toast_set_button_label(self->undo_toast, _("_Undo"));
  adw_toast_set_timeout(self->undo_toast, 20);
  g_signal_connect_object(self->undo_toast, "button-clicked", G_CALLBACK(undo_latest), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->undo_toast, "dismissed", G_CALLBACK(forget_undo_toast), self,
                          G_CONNECT_SWAPPED);
  g_signal_emit(self, signals[TOAST], 0, self->undo_toast);
}

static void undo_change(TmWorkspace *self, gpointer data)
{
  const GPtrArray *before_and_after = data;
  g_autoptr(TmSettings) settings = tm_settings_copy(tm_settings_store_get(self->store));
  tm_settings_apply_change(settings, before_and_after->pdata[1], before_and_after->pdata[0]);
  tm_settings_store_set(self->store, settings);
}

void tm_workspace_change_settings(TmWorkspace *self, const TmSettings *settings, const char *text)
{
  g_autoptr(GPtrArray) before_and_after =
      g_ptr_array_new_with_free_func((GDestroyNotify)tm_settings_free);
  g_ptr_array_add(before_and_after,
                  tm_settings_without_blank_rows(tm_settings_store_get(self->store)));
  g_ptr_array_add(before_and_after, tm_settings_without_blank_rows(settings));
  tm_settings_store_set(self->store, settings);
  if (tm_settings_difference(before_and_after->pdata[0], before_and_after->pdata[1]))
    tm_workspace_toast_undo(self, text, undo_change, g_steal_pointer(&before_and_after),
                            (GDestroyNotify)g_ptr_array_unref);
}

static void tm_workspace_finalize(GObject *object)
{
  TmWorkspace *self = TM_WORKSPACE(object);
  g_clear_object(&self->undo_toast);
  g_ptr_array_unref(self->undo_steps);
  g_object_unref(self->runner);
  tm_workspace_set_source(self, NULL, NULL);
  g_clear_pointer(&self->session, tm_session_unref);
  g_clear_object(&self->store);
  G_OBJECT_CLASS(tm_workspace_parent_class)->finalize(object);
}

static guint new_signal(const char *name, GType argument)
{
  return g_signal_new(name, TM_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                      argument != G_TYPE_NONE, argument);
}

static void tm_workspace_class_init(TmWorkspaceClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_workspace_finalize;
  signals[SESSION_CHANGED] = new_signal("session-changed", G_TYPE_BOOLEAN);
  signals[SCOPE_CHANGED] = new_signal("scope-changed", G_TYPE_NONE);
  signals[VISIBLE_CHANGED] = new_signal("visible-changed", G_TYPE_NONE);
  signals[FOCUS_CHANGED] = new_signal("focus-changed", G_TYPE_NONE);
  signals[SHOW_PAGE] = new_signal("show-page", G_TYPE_STRING);
  signals[COMPARE] = g_signal_new("compare", TM_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  signals[HISTORY_CHANGED] = new_signal("history-changed", G_TYPE_NONE);
  signals[TOAST] = new_signal("toast", ADW_TYPE_TOAST);
}

static void tm_workspace_init(TmWorkspace *self)
{
  reset_view(self);
  self->timeline_looks.layout = TM_LAYOUT_LANES;
  self->undo_steps = g_ptr_array_new_with_free_func(free_undo_step);
}
