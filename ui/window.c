#include "ui/window.h"

#include "import/load.h"
#include "ui/job.h"
#include "ui/message-dialog.h"
#include "ui/sidebar.h"

#if __has_include("ui/timeline/timeline-page.h")
#include "ui/timeline/timeline-page.h"
#define HAVE_TIMELINE
#endif
#if __has_include("ui/collections/collections-page.h")
#include "ui/collections/collections-page.h"
#define HAVE_COLLECTIONS
#endif
#if __has_include("ui/methods/methods-page.h")
#include "ui/methods/methods-page.h"
#define HAVE_METHODS
#endif
#if __has_include("ui/findings/findings-page.h")
#include "ui/findings/findings-page.h"
#define HAVE_FINDINGS
#endif
#if __has_include("ui/compare/compare-page.h")
#include "ui/compare/compare-page.h"
#define HAVE_COMPARE
#endif
#if __has_include("ui/export/export-dialog.h")
#include "ui/export/export-dialog.h"
#define HAVE_EXPORT
#endif

#include <glib/gi18n.h>

#pragma weak tm_load_file

struct _TmWindow {
  AdwApplicationWindow parent_instance;
  TmWorkspace *workspace;
  GtkListBox *sidebar;
  GtkStack *pages;
  AdwToastOverlay *toasts;
  TmJob *job;
};

G_DEFINE_FINAL_TYPE(TmWindow, tm_window, ADW_TYPE_APPLICATION_WINDOW)

static void show_page(TmWindow *self, const char *name)
{
  if (gtk_stack_get_child_by_name(self->pages, name))
    gtk_stack_set_visible_child_name(self->pages, name);
  gtk_list_box_select_row(self->sidebar,
                          gtk_list_box_get_row_at_index(self->sidebar, tm_find_page(name)));
}

static void on_page(GSimpleAction *action, GVariant *name, gpointer self)
{
  show_page(self, g_variant_get_string(name, NULL));
}

static void on_export(GSimpleAction *action, GVariant *parameter, gpointer self)
{
#ifdef HAVE_EXPORT
  tm_export_dialog_present(self, TM_WINDOW(self)->workspace);
#endif
}

static void show_toast(TmWindow *self, AdwToast *toast)
{
  adw_toast_overlay_add_toast(self->toasts, g_object_ref(toast));
}

static gpointer load(gpointer path, TmProgress *progress, GError **error)
{
  return tm_load_file(path, progress, error);
}

static void on_loaded(gpointer data, gpointer result, const GError *error)
{
  TmWindow *self = data;
  g_autoptr(TmSession) session = result;
  if (error) {
    tm_show_error(data, _("Cannot Open"), error);
    return;
  }
  tm_workspace_set_session(self->workspace, session, FALSE);
  gtk_window_set_title(data, tm_workspace_get_name(self->workspace));
  show_page(self, "timeline");
}

void tm_window_open(TmWindow *self, const char *path)
{
  static const TmJobSteps steps = {load, on_loaded, g_free, (GDestroyNotify)tm_session_unref};
  g_autofree char *name = g_filename_display_basename(path);
  tm_workspace_set_source(self->workspace, path, name);
  tm_job_run(self->job, name, &steps, g_strdup(path), self);
}

TmWindow *tm_window_new(GtkApplication *application, TmSettingsStore *store)
{
  TmWindow *self = g_object_new(TM_TYPE_WINDOW, "application", application, NULL);
  self->workspace = tm_workspace_new(store);
#ifdef HAVE_TIMELINE
  gtk_stack_add_named(self->pages, tm_timeline_page_new(self->workspace), "timeline");
#endif
#ifdef HAVE_COLLECTIONS
  gtk_stack_add_named(self->pages, tm_collections_page_new(self->workspace), "collections");
#endif
#ifdef HAVE_METHODS
  gtk_stack_add_named(self->pages, tm_methods_page_new(self->workspace), "methods");
#endif
#ifdef HAVE_FINDINGS
  gtk_stack_add_named(self->pages, tm_findings_page_new(self->workspace), "findings");
#endif
#ifdef HAVE_COMPARE
  gtk_stack_add_named(self->pages, tm_compare_page_new(self->workspace), "compare");
#endif
  g_signal_connect_object(self->workspace, "show-page", G_CALLBACK(show_page), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->workspace, "toast", G_CALLBACK(show_toast), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->workspace, "open", G_CALLBACK(tm_window_open), self,
                          G_CONNECT_SWAPPED);
  return self;
}

static void tm_window_finalize(GObject *object)
{
  g_clear_object(&TM_WINDOW(object)->workspace);
  G_OBJECT_CLASS(tm_window_parent_class)->finalize(object);
}

static void tm_window_class_init(TmWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_window_finalize;
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/window.ui");
  gtk_widget_class_bind_template_child(widget_class, TmWindow, sidebar);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, pages);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, toasts);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, job);
}

static void tm_window_init(TmWindow *self)
{
  static const GActionEntry actions[] = {{"page", on_page, "s"}, {"export", on_export}};
  gtk_widget_init_template(GTK_WIDGET(self));
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  tm_sidebar_fill(self->sidebar);
}
