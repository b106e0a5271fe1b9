#include "ui/widgets/source-window.h"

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
  GtkLabel *notice, *heading, *figures, *note;
  GtkWidget *scroller;
  GtkTextView *text;
  char *file;
  TmSourceFile *source; /* NULL until it has been read */
};

G_DEFINE_FINAL_TYPE(TmSourceWindow, tm_source_window, ADW_TYPE_WINDOW)

typedef struct {
  TmSourceTarget target;
  TmScope scope;
  TmSettings *filters;
} Request;

static void free_request(gpointer data)
{
  Request *request = data;
  tm_session_unref(request->target.session);
  tm_settings_free(request->filters);
  g_free(request);
}

static gpointer read_source(gpointer input, TmProgress *progress, GError **error)
{
  const Request *request = input;
  const TmSourceTarget *target = &request->target;
  g_autoptr(TmStackView) view = NULL;
  if (tm_session_check_profile(target->session, NULL)) {
    view = tm_stack_view_new_shaped(target->session, &request->scope, request->filters,
                                    &target->shape, progress, error);
    if (!view)
      return NULL;
  }
  return tm_source_read(target->session, view, target->method, target->line, progress, error);
}

static void show_text(GtkLabel *label, const char *text)
{
  gtk_label_set_text(label, text ? text : "");
  gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

static void mark_line(GtkTextView *view, int line)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
  GtkTextTag *tag = gtk_text_buffer_create_tag(buffer, NULL, "paragraph-background",
                                               "rgba(246, 211, 45, 0.3)", NULL);
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_line(buffer, &start, line);
  GtkTextIter end = start;
  gtk_text_iter_forward_line(&end);
  gtk_text_buffer_apply_tag(buffer, tag, &start, &end);
  gtk_text_buffer_place_cursor(buffer, &start);
  gtk_text_view_scroll_to_mark(view, gtk_text_buffer_get_insert(buffer), 0, TRUE, 0, 0.4);
}

/* The tint is faint enough for text on it to stay readable, in light and in dark. */
static void mark_heat(GtkTextBuffer *buffer, const TmSourceFile *source)
{
  for (int heat = 1; heat <= TM_MAX_HEAT; heat++) {
    GdkRGBA tint = {0.93F, 0.2F, 0.1F, 0.44F * (float)heat / TM_MAX_HEAT};
    GtkTextTag *tag = gtk_text_buffer_create_tag(buffer, NULL, "background-rgba", &tint, NULL);
    for (guint i = 0; i < source->lines->len; i++) {
      if (g_array_index(source->lines, TmSourceLine, i).heat != heat)
        continue;
      GtkTextIter start, end;
      gtk_text_buffer_get_iter_at_line(buffer, &start, (int)i);
      gtk_text_buffer_get_iter_at_line_offset(buffer, &end, (int)i,
                                              source->n_figure_characters + 1);
      gtk_text_buffer_apply_tag(buffer, tag, &start, &end);
    }
  }
}

/* The subtitle and the figures in words are those of the cursor's line. */
static void follow_cursor(TmSourceWindow *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->text);
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
  guint index = (guint)gtk_text_iter_get_line(&cursor);
  if (!self->source || index >= self->source->lines->len)
    return;
  const TmSourceLine *line = &g_array_index(self->source->lines, TmSourceLine, index);
  g_autofree char *location = g_strdup_printf("%s:%u", self->file, line->number);
  adw_window_title_set_subtitle(self->title, location);
  if (!self->source->heading)
    return;
  g_autofree char *words = g_strdup_printf(_("Line %u: %s"), line->number,
                                           line->figures ? line->figures : _("no samples"));
  show_text(self->figures, words);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->text), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 words, -1);
}

static void show_source(gpointer owner, gpointer result, const GError *error)
{
  TmSourceWindow *self = owner;
  TmSourceFile *source = result;
  if (!source) {
    show_text(self->notice, error->message);
    gtk_widget_set_visible(self->scroller, FALSE);
    gtk_widget_set_vexpand(GTK_WIDGET(self->notice), TRUE);
    return;
  }
  if (source->is_newer)
    show_text(self->notice,
              _("This file has changed since the recording, so the method may have moved."));
  show_text(self->heading, source->heading);
  show_text(self->note, source->note);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->text);
  gtk_text_buffer_set_text(buffer, source->text, -1);
  mark_heat(buffer, source);
  self->source = source;
  if (source->marked_line >= 0) {
    mark_line(self->text, source->marked_line);
    follow_cursor(self);
  }
  g_signal_connect_object(buffer, "notify::cursor-position", G_CALLBACK(follow_cursor), self,
                          G_CONNECT_SWAPPED);
  gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

static void copy_location(TmSourceWindow *self)
{
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)),
                         adw_window_title_get_subtitle(self->title));
}

void tm_source_window_present(GtkWidget *widget, TmWorkspace *workspace,
                              const TmSourceTarget *target)
{
  static const TmJobSteps steps = {read_source, show_source, free_request,
                                   (GDestroyNotify)tm_source_free};
  TmMethod place = *tm_session_method(target->session, target->method);
  place.line = target->line ? target->line : place.line;
  g_autofree char *name = tm_printable_text(place.name);
  g_autofree char *location = tm_method_location(&place, TRUE);
  TmSourceWindow *self = g_object_new(TM_TYPE_SOURCE_WINDOW, "transient-for",
                                      gtk_widget_get_root(widget), "title", name, NULL);
  self->file = tm_printable_text(place.file);
  adw_window_title_set_title(self->title, name);
  adw_window_title_set_subtitle(self->title, location);
  gtk_window_present(GTK_WINDOW(self));

  Request request = {*target, target->scope ? *target->scope : *tm_workspace_get_scope(workspace),
                     tm_settings_copy(tm_settings_store_get(tm_workspace_get_store(workspace)))};
  tm_session_ref(target->session);
  tm_job_run(self->job, _("Reading the file…"), &steps, g_memdup2(&request, sizeof request), self);
}

static void dispose(GObject *object)
{
  TmSourceWindow *self = TM_SOURCE_WINDOW(object);
  g_clear_pointer(&self->source, tm_source_free);
  g_clear_pointer(&self->file, g_free);
  G_OBJECT_CLASS(tm_source_window_parent_class)->dispose(object);
}

static void tm_source_window_class_init(TmSourceWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/source-window.ui");
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, title);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, job);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, notice);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, heading);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, figures);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, note);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, scroller);
  gtk_widget_class_bind_template_child(widget_class, TmSourceWindow, text);
  gtk_widget_class_bind_template_callback(widget_class, copy_location);
}

static void tm_source_window_init(TmSourceWindow *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
