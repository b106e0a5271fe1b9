#include "ui/pages/methods/state-bar.h"

#include "analysis/profile/choice-notes.h"
#include "ui/pages/methods/method-menu.h"

#include <glib/gi18n.h>

struct _TmStateBar {
  GtkWidget parent_instance;
  GtkWidget *buttons[TM_N_STATE_CHOICES];
  GtkLabel *totals[TM_N_STATE_CHOICES];

  TmStackStates states;
  TmRequestChoice requests;
  TmStateChoice for_whole, for_requests; /* as the user left them */
  gboolean user_chose, following;
};

G_DEFINE_FINAL_TYPE(TmStateBar, tm_state_bar, GTK_TYPE_WIDGET)

static guint changed_signal;

static TmStateChoice *wanted_state(TmStateBar *self)
{
  return tm_request_choice_is_made(&self->requests) ? &self->for_requests : &self->for_whole;
}

TmStateChoice tm_state_bar_get_state(TmStateBar *self)
{
  return tm_state_choice_nearest(*wanted_state(self), self->states);
}

void tm_state_bar_reset(TmStateBar *self)
{
  self->states = TM_STACK_STATES_NONE;
  self->user_chose = FALSE;
  self->for_whole = TM_SHOW_RUNNING;
  self->for_requests = TM_SHOW_ALL_STATES;
}

void tm_state_bar_follow(TmStateBar *self, const TmSession *session,
                         const TmRequestChoice *requests)
{
  if (!tm_request_choice_equal(&self->requests, requests))
    self->for_requests = TM_SHOW_ALL_STATES;
  self->requests = *requests;
  self->states = tm_session_stack_states(session);
  gtk_widget_set_visible(GTK_WIDGET(self), self->states != TM_STACK_STATES_NONE);
  for (TmStateChoice choice = 0; choice <= TM_SHOW_WAITING; choice++)
    gtk_widget_set_visible(self->buttons[choice],
                           tm_state_choice_nearest(choice, self->states) == choice);
  self->following = TRUE;
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->buttons[tm_state_bar_get_state(self)]),
                               TRUE);
  self->following = FALSE;
}

void tm_state_bar_show_totals(TmStateBar *self, const TmStackView *view)
{
  for (TmStateChoice choice = 0; choice <= TM_SHOW_WAITING; choice++) {
    g_autofree char *total =
        view ? tm_format_weight(view->session, view->state_totals[choice]) : g_strdup("");
    g_autofree char *name = g_strjoin(" ", tm_state_choice_title(choice), total, NULL);
    gtk_label_set_text(self->totals[choice], total);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->buttons[choice]),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, g_strchomp(name), -1);
  }
}

gboolean tm_state_bar_widen(TmStateBar *self, const TmStackView *view)
{
  const double *totals = view->state_totals;
  if (self->user_chose || view->shape.state != TM_SHOW_RUNNING || view->session->growing ||
      totals[TM_SHOW_RUNNING] > 0 || totals[TM_SHOW_ALL_STATES] == 0)
    return FALSE;
  self->for_whole = TM_SHOW_ALL_STATES;
  return TRUE;
}

static void on_toggled(TmStateBar *self, GtkToggleButton *button)
{
  if (self->following || !gtk_toggle_button_get_active(button))
    return;
  for (TmStateChoice choice = 0; choice <= TM_SHOW_WAITING; choice++)
    if (self->buttons[choice] == GTK_WIDGET(button))
      *wanted_state(self) = choice;
  self->user_chose = TRUE;
  g_signal_emit(self, changed_signal, 0);
}

static void add_button(TmStateBar *self, TmStateChoice choice)
{
  GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
  GtkWidget *total = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class(total, "numeric");
  gtk_box_append(content, gtk_label_new(tm_state_choice_title(choice)));
  gtk_box_append(content, total);
  GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", content, "group",
                                   self->buttons[TM_SHOW_RUNNING], "tooltip-text",
                                   tm_describe_state_choice(choice), NULL);
  g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
  gtk_widget_set_parent(button, GTK_WIDGET(self));
  self->buttons[choice] = button;
  self->totals[choice] = GTK_LABEL(total);
}

static void tm_state_bar_dispose(GObject *object)
{
  TM_STATE_BAR(object)->following = TRUE;
  tm_unparent_children(GTK_WIDGET(object));
  G_OBJECT_CLASS(tm_state_bar_parent_class)->dispose(object);
}

static void tm_state_bar_class_init(TmStateBarClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_state_bar_dispose;
  changed_signal = g_signal_new("changed", TM_TYPE_STATE_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void tm_state_bar_init(TmStateBar *self)
{
  for (TmStateChoice choice = TM_SHOW_RUNNING; choice <= TM_SHOW_WAITING; choice++)
    add_button(self, choice);
  add_button(self, TM_SHOW_ALL_STATES);
  gtk_widget_add_css_class(GTK_WIDGET(self), "linked");
  gtk_widget_add_css_class(GTK_WIDGET(self), "methods-states");
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Thread state"), -1);
  tm_state_bar_reset(self);
  tm_state_bar_show_totals(self, NULL);
}
