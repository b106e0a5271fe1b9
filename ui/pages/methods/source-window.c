#include "ui/pages/methods/source-window.h"

#include "analysis/profile/source.h"
#include "core/method-name.h"
#include "ui/widgets/job.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define TM_TYPE_SOURCE_WINDOW (tm_source_window_get_type())
G_DECLARE_FINAL_TYPE(TmSourceWindow, tm_source_window, TM, SOURCE_WINDOW, AdwWindow)

struct _TmSourceWindow {
  AdwWindow parent_instance;
  AdwWindowTitle *title;
  TmJob *job;
  GtkLabel *notice;
  GtkWidget *scroller;
  GtkTextView *text;
};

G_DEFINE_FINAL_TYPE(TmSourceWindow, tm_source_window, ADW_TYPE_WINDOW)

typedef struct {
  TmSession *session;
  guint32 method;
} Request;

static void free_request(gpointer request)
{
  tm_session_unref(((Request *)request)->session);
  g_free(request);
}

static gpointer read_source(gpointer input, TmProgress *progress, GError **error)
{
  const Request *request = input;
  return tm_source_read(request->session, request->method, error);
}

static void show_notice(TmSourceWindow *self, const char *text)
{
  gtk_label_set_text(self->notice, text);
  gtk_widget_set_visible(GTK_WIDGET(self->notice), TRUE);
}

static void mark_line(TmSourceWindow *self, int line)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->text);
  GtkTextTag *tag = gtk_text_buffer_create_tag(buffer, NULL, "paragraph-background",
                                               "rgba(246, 211, 45, 0.3)", NULL);
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_line(buffer, &start, line);
  GtkTextIter end = start;
  gtk_text_iter_forward_line(&end);
  gtk_text_buffer_apply_tag(buffer, tag, &start, &end);
  gtk_text_buffer_place_cursor(buffer, &start);
  gtk_text_view_scroll_to_mark(self->text, gtk_text_buffer_get_insert(buffer), 0, TRUE, 0, 0.25);
}

static void show_source(gpointer owner, gpointer result, const GError *error)
{
  TmSourceWindow *self = owner;
  g_autoptr(TmSourceFile) source = result;
  if (!source) {
    show_notice(self, error->message);
    gtk_widget_set_visible(self->scroller, FALSE);
    gtk_widget_set_vexpand(GTK_WIDGET(self->notice), TRUE);
    return;
  }
  if (source->is_newer)
    show_notice(self,
                _("This file has changed since the recording, so the method may have moved."));
  gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->text), source->text, -1);
  if (source->marked_line >= 0)
    mark_line(self, source->marked_line);
  gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

static void copy_location(TmSourceWindow *self)
{
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)),
                         adw_window_title_get_subtitle(self->title));
}

void tm_source_window_present(GtkWindow *parent, TmSession *session, guint32 method)
{
  static const TmJobSteps steps = {read_source, show_source, free_request,
                                   (GDestroyNotify)tm_source_free};
  g_autofree char *name = tm_printable_text(tm_session_method(session, method)->name);
  g_autofree char *location = tm_method_location(tm_session_method(session, method), TRUE);
  TmSourceWindow *self =
      g_object_new(TM_TYPE_SOURCE_WINDOW, "transient-for", parent, "title", name, NULL);
  adw_window_title_set_title(self->title, name);
  adw_window_title_set_subtitle(self->title, location);
  gtk_window_present(GTK_WINDOW(self));
  tm_job_run(self->job, _("Reading the file…"), &steps,
             g_memdup2(&(Request){tm_session_ref(session), method}, sizeof(Request)), self);
}

static void tm_source_window_class_init(TmSourceWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/source-window.ui");
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, title);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, job);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, notice);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, scroller);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, text);
  gtk_widget_class_bind_template_callback(widget_class, copy_location);
}

static void tm_source_window_init(TmSourceWindow *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
