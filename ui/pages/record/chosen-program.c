#include "ui/pages/record/chosen-program.h"

#include "ui/pages/record/other-recording.h"
#include "ui/pages/record/process-chooser.h"
#include "ui/pages/record/ruby-summary.h"
#include "ui/pages/record/ruby-watch.h"

#include <glib/gi18n.h>

struct _TmChosenProgram {
  GtkBox parent_instance;
  TmRubySummary *summary;
  TmOtherRecording *other;
  GtkWidget *choices;
  TmRunner *runner; /* the workspace's */
  char *advice;     /* as last given, or as it stood when a run began */
};

G_DEFINE_FINAL_TYPE(TmChosenProgram, tm_chosen_program, GTK_TYPE_BOX)

static guint advised_signal;

/* `ruby` is NULL once it has ended. The window's own recording is not another Tidemark's. */
static void show(TmChosenProgram *self, const TmRunningRuby *ruby)
{
  if (ruby)
    tm_ruby_summary_show(self->summary, ruby);
  else
    tm_ruby_summary_show_ended(self->summary);
  if (tm_runner_is_running(self->runner))
    return;
  tm_other_recording_set_pid(self->other, ruby && ruby->state == TM_RUBY_RECORDED ? ruby->pid : 0);
  const char *advice = tm_running_ruby_advice(ruby);
  if (g_strcmp0(advice, self->advice) == 0)
    return;
  g_free(self->advice);
  self->advice = g_strdup(advice);
  g_signal_emit(self, advised_signal, 0, advice, !ruby || ruby->obstacle);
}

static void on_listed(gpointer widget, GPtrArray *rubies)
{
  TmChosenProgram *self = widget;
  show(self, tm_ruby_choice_find(tm_runner_get_choice(self->runner), rubies));
}

static void on_chosen(gpointer owner, const TmRunningRuby *ruby)
{
  TmChosenProgram *self = owner;
  tm_runner_set_choice(self->runner, tm_ruby_choice_of(ruby));
  g_clear_pointer(&self->advice, g_free);
  show(self, ruby);
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

void tm_chosen_program_choose(TmChosenProgram *self)
{
  tm_choose_process(GTK_WIDGET(self), on_chosen);
}

static void give_up_choice(TmChosenProgram *self)
{
  tm_runner_set_choice(self->runner, (TmRubyChoice){0});
  g_signal_emit(self, advised_signal, 0, NULL, FALSE);
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

/* A list that was begun before the change would be out of date. */
static void on_runner_changed(TmChosenProgram *self)
{
  gtk_widget_set_sensitive(self->choices, !tm_runner_is_running(self->runner));
  tm_watch_rubies_now(GTK_WIDGET(self));
}

void tm_chosen_program_follow(TmChosenProgram *self, TmWorkspace *workspace)
{
  self->runner = tm_workspace_get_runner(workspace);
  tm_other_recording_follow(self->other, workspace);
  tm_watch_rubies(GTK_WIDGET(self), on_listed);
  g_signal_connect_object(self->runner, "changed", G_CALLBACK(on_runner_changed), self,
                          G_CONNECT_SWAPPED);
}

static void tm_chosen_program_finalize(GObject *object)
{
  g_free(TM_CHOSEN_PROGRAM(object)->advice);
  G_OBJECT_CLASS(tm_chosen_program_parent_class)->finalize(object);
}

static void tm_chosen_program_class_init(TmChosenProgramClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_chosen_program_finalize;
  advised_signal = g_signal_new("advised", TM_TYPE_CHOSEN_PROGRAM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_BOOLEAN);
  g_type_ensure(TM_TYPE_OTHER_RECORDING);
  g_type_ensure(TM_TYPE_RUBY_SUMMARY);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/chosen-program.ui");
  gtk_widget_class_bind_template_child(widget_class, TmChosenProgram, summary);
  gtk_widget_class_bind_template_child(widget_class, TmChosenProgram, other);
  gtk_widget_class_bind_template_child(widget_class, TmChosenProgram, choices);
  gtk_widget_class_bind_template_callback(widget_class, tm_chosen_program_choose);
  gtk_widget_class_bind_template_callback(widget_class, give_up_choice);
}

static void tm_chosen_program_init(TmChosenProgram *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
