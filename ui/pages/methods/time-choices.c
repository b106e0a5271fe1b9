#include "ui/pages/methods/time-choices.h"

#include "analysis/profile/choice-notes.h"
#include "ui/pages/methods/request-chooser.h"
#include "ui/pages/methods/state-bar.h"
#include "ui/widgets/request-actions.h"

struct _TmTimeChoices {
  GtkBox parent_instance;
  GtkWidget *switches, *request_bar;
  TmStateBar *states;
  GtkLabel *requests, *remark;
  TmWorkspace *workspace;
};

G_DEFINE_FINAL_TYPE(TmTimeChoices, tm_time_choices, GTK_TYPE_BOX)

static guint changed_signal;

static void set_text(GtkLabel *label, const char *text)
{
  gtk_label_set_text(label, text ? text : "");
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), text);
}

void tm_time_choices_follow(TmTimeChoices *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  const TmRequestChoice *requests = &tm_workspace_get_scope(self->workspace)->requests;
  tm_state_bar_follow(self->states, session, requests);
  gtk_widget_set_visible(self->switches, gtk_widget_get_visible(GTK_WIDGET(self->states)) ||
                                             tm_session_check_request_stacks(session, NULL));
  g_autofree char *chosen = tm_describe_request_choice(session, requests, tm_format_value);
  set_text(self->requests, chosen);
  gtk_widget_set_visible(self->request_bar, chosen != NULL);
}

TmStateChoice tm_time_choices_get_state(TmTimeChoices *self)
{
  return tm_state_bar_get_state(self->states);
}

void tm_time_choices_show(TmTimeChoices *self, const TmStackView *view, const char *holders)
{
  tm_state_bar_show_totals(self->states, view);
  g_autofree char *elsewhere = view ? tm_describe_unshown_state(view, tm_format_value) : NULL;
  set_text(self->remark, holders ? holders : elsewhere);
  gtk_widget_set_visible(GTK_WIDGET(self->remark), holders || elsewhere);
}

gboolean tm_time_choices_widen(TmTimeChoices *self, const TmStackView *view)
{
  return tm_state_bar_widen(self->states, view);
}

static void announce(TmTimeChoices *self)
{
  g_signal_emit(self, changed_signal, 0);
}

static void clear_requests(TmTimeChoices *self)
{
  gtk_widget_child_focus(self->switches, GTK_DIR_TAB_FORWARD); /* the button is about to go */
  tm_choose_request(self->workspace, NULL, TM_NONE);
}

static void on_session_changed(TmTimeChoices *self, gboolean reloaded)
{
  if (!reloaded)
    tm_state_bar_reset(self->states);
}

void tm_time_choices_set_up(TmTimeChoices *self, TmWorkspace *workspace)
{
  self->workspace = g_object_ref(workspace);
  gtk_box_append(GTK_BOX(self->switches), tm_request_chooser_new(workspace));
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
}

static void tm_time_choices_dispose(GObject *object)
{
  g_clear_object(&TM_TIME_CHOICES(object)->workspace);
  G_OBJECT_CLASS(tm_time_choices_parent_class)->dispose(object);
}

static void tm_time_choices_class_init(TmTimeChoicesClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_time_choices_dispose;
  changed_signal = g_signal_new("changed", TM_TYPE_TIME_CHOICES, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  g_type_ensure(TM_TYPE_STATE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/time-choices.ui");
  gtk_widget_class_bind_template_child(widget_class, TmTimeChoices, switches);
  gtk_widget_class_bind_template_child(widget_class, TmTimeChoices, states);
  gtk_widget_class_bind_template_child(widget_class, TmTimeChoices, request_bar);
  gtk_widget_class_bind_template_child(widget_class, TmTimeChoices, requests);
  gtk_widget_class_bind_template_child(widget_class, TmTimeChoices, remark);
  gtk_widget_class_bind_template_callback(widget_class, announce);
  gtk_widget_class_bind_template_callback(widget_class, clear_requests);
}

static void tm_time_choices_init(TmTimeChoices *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
