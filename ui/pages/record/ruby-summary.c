#include "ui/pages/record/ruby-summary.h"

#include <glib/gi18n.h>

struct _TmRubySummary {
  GtkBox parent_instance;
  GtkLabel *title, *details, *state;
};

G_DEFINE_FINAL_TYPE(TmRubySummary, tm_ruby_summary, GTK_TYPE_BOX)

static void show_state(TmRubySummary *self, const char *text, gboolean is_available)
{
  gtk_label_set_text(self->state, text);
  gtk_widget_set_visible(GTK_WIDGET(self->state), *text != '\0');
  gtk_widget_set_css_classes(GTK_WIDGET(self->state),
                             (const char *[]){is_available ? "accent" : "dim-label", NULL});
}

void tm_ruby_summary_show(TmRubySummary *self, const TmRunningRuby *ruby)
{
  g_autofree char *details = tm_running_ruby_describe(ruby);
  gtk_label_set_text(self->title, ruby->title);
  gtk_label_set_text(self->details, details);
  show_state(self, tm_running_ruby_state_label(ruby), !ruby->obstacle);
}

void tm_ruby_summary_show_ended(TmRubySummary *self)
{
  show_state(self, _("Ended"), FALSE);
}

char *tm_ruby_summary_read(TmRubySummary *self)
{
  const char *state = gtk_label_get_text(self->state);
  return g_strjoin(", ", gtk_label_get_text(self->title), gtk_label_get_text(self->details),
                   *state ? state : NULL, NULL);
}

static void tm_ruby_summary_class_init(TmRubySummaryClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/ruby-summary.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRubySummary, title);
  gtk_widget_class_bind_template_child(widget_class, TmRubySummary, details);
  gtk_widget_class_bind_template_child(widget_class, TmRubySummary, state);
}

static void tm_ruby_summary_init(TmRubySummary *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
