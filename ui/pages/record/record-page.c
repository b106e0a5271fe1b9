#include "ui/pages/record/record-page.h"

#include "ui/pages/record/chosen-program.h"
#include "ui/pages/record/flag-rows.h"
#include "ui/pages/record/program-output.h"
#include "ui/pages/record/program-rows.h"

#include <glib/gi18n.h>

#define TM_TYPE_RECORD_PAGE (tm_record_page_get_type())
G_DECLARE_FINAL_TYPE(TmRecordPage, tm_record_page, TM, RECORD_PAGE, AdwBin)

struct _TmRecordPage {
  AdwBin parent_instance;
  TmWorkspace *workspace;
  TmProgramRows *program;
  TmChosenProgram *chosen;
  TmFlagRows *flags;
  GtkLabel *status;
  GtkWidget *live_button, *choose_button;
  TmProgramOutput *output;
};

G_DEFINE_FINAL_TYPE(TmRecordPage, tm_record_page, ADW_TYPE_BIN)

static void show_status(TmRecordPage *self, const char *text, gboolean is_error)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  gtk_label_set_text(self->status, valid);
  (is_error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->status),
                                                                      "error");
}

static void show_advice(TmRecordPage *self, const char *text, gboolean is_refusal)
{
  show_status(self, text ? text : _("Press Enter or Start to record."), is_refusal);
}

static void show_refusal(TmRecordPage *self, const char *reason)
{
  show_advice(self, reason, reason != NULL);
}

static void on_runner_changed(TmRecordPage *self, TmRunner *runner)
{
  show_status(self, tm_runner_get_status(runner), tm_runner_has_failed(runner));
  gtk_widget_set_visible(self->live_button, tm_runner_is_running(runner));
  gtk_widget_set_sensitive(self->choose_button, !tm_runner_is_running(runner));
}

GtkWidget *tm_record_page_new(TmWorkspace *workspace)
{
  TmRunner *runner = tm_workspace_get_runner(workspace);
  TmRecordPage *self = g_object_new(TM_TYPE_RECORD_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  tm_program_rows_follow(self->program, workspace);
  tm_chosen_program_follow(self->chosen, workspace);
  tm_flag_rows_follow(self->flags, tm_workspace_get_store(workspace));
  g_signal_connect_object(runner, "changed", G_CALLBACK(on_runner_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "started", G_CALLBACK(tm_program_output_clear), self->output,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "output", G_CALLBACK(tm_program_output_append), self->output,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static void tm_record_page_finalize(GObject *object)
{
  g_object_unref(TM_RECORD_PAGE(object)->workspace);
  G_OBJECT_CLASS(tm_record_page_parent_class)->finalize(object);
}

static void tm_record_page_class_init(TmRecordPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_record_page_finalize;
  g_type_ensure(TM_TYPE_CHOSEN_PROGRAM);
  g_type_ensure(TM_TYPE_FLAG_ROWS);
  g_type_ensure(TM_TYPE_PROGRAM_OUTPUT);
  g_type_ensure(TM_TYPE_PROGRAM_ROWS);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/record-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, program);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, chosen);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, choose_button);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, flags);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, status);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, live_button);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, output);
  gtk_widget_class_bind_template_callback(widget_class, show_advice);
  gtk_widget_class_bind_template_callback(widget_class, show_refusal);
  gtk_widget_class_bind_template_callback(widget_class, tm_chosen_program_choose);
}

static void tm_record_page_init(TmRecordPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
