#include "ui/pages/compare/narrowing.h"

#include "ui/widgets/choice-list.h"

#include <glib/gi18n.h>

struct _TmNarrowing {
  GtkBox parent_instance;
  GtkDropDown *labels, *states;
  TmStateChoice listed[TM_N_STATE_CHOICES]; /* by place in `states` */
  gboolean is_filling;
  char *label;
  TmStateChoice state;
};

G_DEFINE_FINAL_TYPE(TmNarrowing, tm_narrowing, GTK_TYPE_BOX)

static guint changed_signal;

static void fill_labels(TmNarrowing *self, const TmComparisonChoices *choices)
{
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  g_ptr_array_add(items, _("Whole Runs"));
  g_ptr_array_extend(items, choices->labels, NULL, NULL);
  guint selected = 0;
  g_ptr_array_find(items, choices->chosen.label, &selected);
  tm_choice_list_fill(self->labels, items, selected, 2);
}

static void fill_states(TmNarrowing *self, const TmComparisonChoices *choices)
{
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  guint selected = 0;
  for (int state = 0; state < TM_N_STATE_CHOICES; state++) {
    if (!choices->offers[state])
      continue;
    if (state == (int)choices->chosen.state)
      selected = items->len;
    self->listed[items->len] = state;
    g_ptr_array_add(items, (char *)tm_state_choice_title(state));
  }
  tm_choice_list_fill(self->states, items, selected, 2);
}

void tm_narrowing_show(TmNarrowing *self, const TmComparisonChoices *choices)
{
  self->is_filling = TRUE;
  fill_labels(self, choices);
  fill_states(self, choices);
  self->is_filling = FALSE;
  gtk_widget_set_visible(GTK_WIDGET(self),
                         choices->labels->len > 0 || choices->offers[TM_SHOW_RUNNING]);
}

const char *tm_narrowing_get_label(TmNarrowing *self)
{
  return self->label;
}

TmStateChoice tm_narrowing_get_state(TmNarrowing *self)
{
  return self->state;
}

static void on_chosen(GtkDropDown *list, GParamSpec *property, TmNarrowing *self)
{
  guint place = gtk_drop_down_get_selected(list);
  if (self->is_filling || place == GTK_INVALID_LIST_POSITION)
    return;
  if (list == self->states) {
    self->state = self->listed[place];
  } else {
    g_free(self->label);
    self->label =
        place ? g_strdup(gtk_string_object_get_string(gtk_drop_down_get_selected_item(list)))
              : NULL;
  }
  g_signal_emit(self, changed_signal, 0);
}

static GtkDropDown *add_list(TmNarrowing *self, const char *title, const char *name)
{
  GtkDropDown *list = tm_choice_list_new(name);
  GtkWidget *label = gtk_label_new(title);
  gtk_widget_set_margin_end(GTK_WIDGET(list), 12);
  g_object_bind_property(list, "visible", label, "visible", G_BINDING_DEFAULT);
  gtk_box_append(GTK_BOX(self), label);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(list));
  g_signal_connect_object(list, "notify::selected", G_CALLBACK(on_chosen), self, 0);
  return list;
}

static void tm_narrowing_finalize(GObject *object)
{
  g_free(TM_NARROWING(object)->label);
  G_OBJECT_CLASS(tm_narrowing_parent_class)->finalize(object);
}

static void tm_narrowing_class_init(TmNarrowingClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_narrowing_finalize;
  changed_signal = g_signal_new("changed", TM_TYPE_NARROWING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void tm_narrowing_init(TmNarrowing *self)
{
  g_object_set(self, "spacing", 6, "visible", FALSE, NULL);
  self->state = TM_SHOW_RUNNING;
  self->labels = add_list(self, _("Label"), _("Label to Compare"));
  self->states = add_list(self, _("Methods’ time"), _("State to Compare"));
}
