#include "ui/shell/banner.h"

/* In characters. Only a message that quotes a damaged file at length reaches it. */
enum {
  MAX_LENGTH = 1200
};

struct _TmBanner {
  AdwBin parent_instance;
  GtkLabel *message;
  GtkWidget *button;
  GtkWidget *close;
};

G_DEFINE_FINAL_TYPE(TmBanner, tm_banner, ADW_TYPE_BIN)

void tm_banner_set_message(TmBanner *self, const char *message)
{
  g_autofree char *text = g_utf8_make_valid(message ? message : "", -1);
  g_autofree char *shown = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_LENGTH));
  g_autofree char *marked = g_strconcat(shown, strlen(shown) < strlen(text) ? "…" : NULL, NULL);
  gtk_label_set_text(self->message, marked);
  gtk_widget_set_visible(GTK_WIDGET(self), message != NULL);
}

void tm_banner_set_button(TmBanner *self, const char *label, const char *action)
{
  g_object_set(self->button, "visible", label != NULL, "label", label ? label : "", "action-name",
               action, NULL);
}

void tm_banner_add_close(TmBanner *self, const char *action)
{
  g_object_set(self->close, "visible", TRUE, "action-name", action, NULL);
}

static void tm_banner_class_init(TmBannerClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/banner.ui");
  gtk_widget_class_bind_template_child(widget_class, TmBanner, message);
  gtk_widget_class_bind_template_child(widget_class, TmBanner, button);
  gtk_widget_class_bind_template_child(widget_class, TmBanner, close);
}

static void tm_banner_init(TmBanner *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
