#include "ui/shell/export-dialog.h"

#include "analysis/gc-wording.h"
#include "analysis/profile/choice-notes.h"
#include "export/export.h"
#include "ui/shell/sheet.h"
#include "ui/widgets/check-box.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/job.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

#define TM_TYPE_EXPORT_DIALOG (tm_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(TmExportDialog, tm_export_dialog, TM, EXPORT_DIALOG, AdwWindow)

struct _TmExportDialog {
  AdwWindow parent_instance;
  GtkWidget *export_button, *choices, *options;
  TmJob *job;
  GtkListBox *formats;
  GtkLabel *format_title, *description, *selection_text;
  GtkWidget *selection, *all_collections, *filtered, *shaped, *merged, *details;

  TmWorkspace *workspace;
  TmSession *session;
  TmScope scope;
  TmMethodView method_view; /* zero unless the Methods page is showing */
  const TmExportFormat *format;
  char *file_name;
};

G_DEFINE_FINAL_TYPE(TmExportDialog, tm_export_dialog, ADW_TYPE_WINDOW)

/* Owns all that it points to, but the format. */
typedef struct {
  const TmExportFormat *format;
  TmExport request;
  char *path;
} Order;

static void free_order(gpointer data)
{
  Order *order = data;
  tm_session_unref(order->request.session);
  tm_settings_free((TmSettings *)order->request.filters);
  g_free((char *)order->request.source_path);
  g_free(order->path);
  g_free(order);
}

static gpointer write_file(gpointer input, TmProgress *progress, GError **error)
{
  const Order *order = input;
  return tm_export_write(order->format, &order->request, order->path, progress, error);
}

static void set_busy(TmExportDialog *self, gboolean busy)
{
  gtk_widget_set_sensitive(self->choices, !busy);
  gtk_widget_set_sensitive(self->export_button, !busy);
}

static void close_dialog(gpointer self, const char *reply)
{
  gtk_window_close(self);
}

static gboolean is_report(const TmExportFormat *format)
{
  for (const TmExportFormat *report = TM_REPORT_FORMATS; report->id; report++)
    if (format == report)
      return TRUE;
  return FALSE;
}

static void on_written(gpointer owner, gpointer result, const GError *error)
{
  TmExportDialog *self = owner;
  g_autoptr(GPtrArray) notes = result;
  set_busy(self, FALSE);
  if (!notes) {
    tm_show_error(owner, _("Could Not Export"), error);
    return;
  }
  g_autofree char *done = g_strdup_printf(_("Exported “%s”"), self->file_name);
  /* The window shows the session's own warnings already, and a report holds all its notes. */
  g_ptr_array_remove_range(notes, 0, self->session->warnings->len);
  if (notes->len == 0 || is_report(self->format)) {
    tm_workspace_toast(self->workspace, "%s", done);
    gtk_window_close(GTK_WINDOW(self));
    return;
  }
  g_ptr_array_add(notes, NULL);
  g_autofree char *text = g_strjoinv("\n\n", (char **)notes->pdata);
  tm_ask(owner, done, text, (const TmReply[]){{"close", _("_Close")}, {NULL}}, close_dialog);
}

static gboolean is_on(GtkWidget *check)
{
  return gtk_check_button_get_active(GTK_CHECK_BUTTON(check));
}

static const TmSettings *get_settings(TmExportDialog *self)
{
  return tm_settings_store_get(tm_workspace_get_store(self->workspace));
}

static void on_file_chosen(gpointer owner, const char *const *paths)
{
  static const TmJobSteps steps = {write_file, on_written, free_order,
                                   (GDestroyNotify)g_ptr_array_unref};
  TmExportDialog *self = owner;
  if (!paths)
    return;
  TmExport request = {
      .session = tm_session_ref(self->session),
      .source_path = g_strdup(tm_workspace_get_path(self->workspace)),
      .scope = is_on(self->selection) ? self->scope : TM_SCOPE_WHOLE,
      .filters = is_on(self->filtered) ? tm_settings_copy(get_settings(self)) : NULL,
      .merge_threads = is_on(self->merged),
      .details = is_on(self->details),
      .order = self->method_view.order,
      .timeline = *tm_workspace_get_timeline_looks(self->workspace),
  };
  if (is_on(self->shaped))
    request.shape = self->method_view.shape;
  request.scope.all_collections = is_on(self->all_collections);
  g_free(self->file_name);
  self->file_name = g_filename_display_basename(paths[0]);
  set_busy(self, TRUE);
  tm_job_run(self->job, _("Exporting…"), &steps,
             g_memdup2(&(Order){self->format, request, g_strdup(paths[0])}, sizeof(Order)), self);
}

static void choose_file(TmExportDialog *self)
{
  if (!gtk_widget_get_sensitive(self->export_button))
    return;
  g_autofree char *stem = g_strdelimit(g_strdup(tm_workspace_get_name(self->workspace)), "/", '-');
  char *dot = strrchr(stem, '.');
  if (dot && dot > stem && tm_workspace_get_path(self->workspace))
    *dot = '\0';
  g_autofree char *name = g_strconcat(stem, self->format->suffix, NULL);
  tm_choose_files(GTK_WIDGET(self), TM_CHOOSE_SAVE, _("Export"), name, on_file_chosen);
}

static void show_format(TmExportDialog *self, GtkListBoxRow *row)
{
  if (!row || !self->session)
    return;
  const TmExportFormat *format = self->format = g_object_get_data(G_OBJECT(row), "format");
  g_autoptr(GError) error = NULL;
  gboolean available = tm_export_check(format, self->session, &error);
  gtk_label_set_text(self->format_title, _(format->title));
  gtk_label_set_text(self->description, available ? _(format->description) : error->message);
  gtk_widget_set_sensitive(self->export_button, available);
  gtk_widget_set_visible(self->options, available);

  gboolean has_filters = get_settings(self)->hide_libraries || get_settings(self)->filters->len > 0;
  gboolean is_text = g_str_has_suffix(format->suffix, ".txt");
  gboolean has_collections = g_str_equal(format->id, "html") || tm_export_has_collections(format);
  gtk_widget_set_visible(self->all_collections, has_collections && self->session->recorded);
  gtk_widget_set_visible(self->filtered, has_filters && tm_export_can_have_methods(format));
  gtk_widget_set_visible(self->shaped, !tm_stack_shape_is_plain(&self->method_view.shape) &&
                                           tm_export_can_have_methods(format));
  gtk_widget_set_visible(self->merged, is_report(format) && self->session->threads->len > 1);
  gtk_widget_set_visible(self->details, is_text);
}

static GtkWidget *new_label(const char *text, const char *style)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);
  if (style)
    gtk_widget_add_css_class(label, style);
  return label;
}

static void set_heading(GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  const char *heading = g_object_get_data(G_OBJECT(row), "heading");
  if (!heading || gtk_list_box_row_get_header(row))
    return;
  GtkWidget *label = new_label(heading, "sidebar-heading");
  gtk_widget_add_css_class(label, "heading");
  gtk_list_box_row_set_header(row, label);
}

/* A format that the session cannot give is dimmed, and says why when it is selected. */
static void add_formats(TmExportDialog *self, const char *heading, const TmExportFormat *formats,
                        const char *preferred)
{
  for (const TmExportFormat *format = formats; format->id; format++) {
    gboolean available = tm_export_check(format, self->session, NULL);
    GtkWidget *label = new_label(_(format->title), available ? NULL : "dim-label");
    GObject *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", label, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(format->title), -1);
    g_object_set_data(row, "format", (gpointer)format);
    g_object_set_data(row, "heading", format == formats ? (gpointer)heading : NULL);
    gtk_list_box_append(self->formats, GTK_WIDGET(row));
    if (available && (!self->format || g_strcmp0(format->id, preferred) == 0))
      gtk_list_box_select_row(self->formats, GTK_LIST_BOX_ROW(row));
  }
}

static void describe_selection(TmExportDialog *self)
{
  const TmScope *scope = &self->scope;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *range = tm_describe_range(self->session, scope);
  if (tm_scope_has_range(scope))
    g_strv_builder_add(builder, range);
  if (scope->process < self->session->processes->len) {
    g_autofree char *name = tm_process_name(self->session, scope->process);
    g_autofree char *line = g_strdup_printf(_("Process: %s"), name);
    g_strv_builder_add(builder, line);
  }
  if (scope->thread < self->session->threads->len) {
    g_autofree char *line =
        g_strdup_printf(_("Thread: %s"), tm_session_thread(self->session, scope->thread)->name);
    g_strv_builder_add(builder, line);
  }
  g_autofree char *requests =
      tm_describe_request_choice(self->session, &scope->requests, tm_format_value);
  if (requests)
    g_strv_builder_add(builder, requests);
  g_auto(GStrv) lines = g_strv_builder_end(builder);
  g_autofree char *text = g_strjoinv("\n", lines);
  gtk_label_set_text(self->selection_text,
                     *text ? text : _("Select a range above the page first."));
  gtk_widget_set_sensitive(self->selection, *text != '\0');
  if (*text)
    gtk_check_button_set_active(GTK_CHECK_BUTTON(self->selection), TRUE);
  gtk_check_button_set_active(GTK_CHECK_BUTTON(self->all_collections), scope->all_collections);
}

/* Only once the list has its size is it known where the row is. */
static void scroll_to_format(TmExportDialog *self, GtkAdjustment *scroll)
{
  GtkWidget *row = GTK_WIDGET(gtk_list_box_get_selected_row(self->formats));
  graphene_rect_t place;
  if (row && gtk_widget_compute_bounds(row, GTK_WIDGET(self->formats), &place))
    gtk_adjustment_clamp_page(scroll, place.origin.y, place.origin.y + place.size.height);
}

static gboolean scroll_when_laid_out(GtkWidget *dialog, GdkFrameClock *clock, gpointer unused)
{
  TmExportDialog *self = TM_EXPORT_DIALOG(dialog);
  if (gtk_widget_get_height(GTK_WIDGET(self->formats)) == 0)
    return G_SOURCE_CONTINUE;
  scroll_to_format(self, gtk_list_box_get_adjustment(self->formats));
  return G_SOURCE_REMOVE;
}

/* Returns the id of the format that is most like the page, or NULL. */
static const char *take_after_page(TmExportDialog *self, const TmPage *page)
{
  if (page->needs != TM_SUBJECT_METHODS) {
    self->scope.requests = (TmRequestChoice){0};
    return page->export_format;
  }
  self->method_view = *tm_workspace_get_method_view(self->workspace);
  gtk_check_button_set_active(GTK_CHECK_BUTTON(self->merged), TRUE);
  return tm_export_format_like(self->method_view.kind)->id;
}

void tm_export_dialog_present(GtkWindow *parent, TmWorkspace *workspace, const TmPage *page)
{
  if (!tm_workspace_get_session(workspace))
    return;
  TmExportDialog *self = g_object_new(TM_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);
  self->workspace = g_object_ref(workspace);
  self->session = tm_session_ref(tm_workspace_get_session(workspace));
  self->scope = *tm_workspace_get_scope(workspace);
  const char *preferred = take_after_page(self, page);
  tm_dialog_fit_parent(GTK_WINDOW(self));
  describe_selection(self);
  add_formats(self, _("Method Reports"), TM_REPORT_FORMATS, preferred);
  add_formats(self, _("For Other Tools"), TM_EXPORT_FORMATS, preferred);
  add_formats(self, _("Charts"), TM_CHART_FORMATS, preferred);
  if (!self->format)
    gtk_list_box_select_row(self->formats, gtk_list_box_get_row_at_index(self->formats, 0));
  gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(gtk_list_box_get_selected_row(self->formats)));
  gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_when_laid_out, NULL, NULL);
  gtk_window_present(GTK_WINDOW(self));
}

static void tm_export_dialog_dispose(GObject *object)
{
  TmExportDialog *self = TM_EXPORT_DIALOG(object);
  g_clear_pointer(&self->session, tm_session_unref);
  g_clear_pointer(&self->file_name, g_free);
  g_clear_object(&self->workspace);
  G_OBJECT_CLASS(tm_export_dialog_parent_class)->dispose(object);
}

static void tm_export_dialog_class_init(TmExportDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_export_dialog_dispose;
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  g_type_ensure(TM_TYPE_CHECK_BOX);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/export-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, export_button);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, job);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, choices);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, formats);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, format_title);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, description);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, options);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, selection);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, selection_text);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, all_collections);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, filtered);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, shaped);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, merged);
  gtk_widget_class_bind_template_child(widget_class, TmExportDialog, details);
  gtk_widget_class_bind_template_callback(widget_class, choose_file);
  gtk_widget_class_bind_template_callback(widget_class, show_format);
}

static void tm_export_dialog_init(TmExportDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_list_box_set_header_func(self->formats, set_heading, NULL, NULL);
}
