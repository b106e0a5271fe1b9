#include "ui/pages/methods/search-bar.h"

#include "core/method-name.h"
#include "core/units.h"
#include "ui/pages/methods/method-menu.h"

#include <glib/gi18n.h>

struct _TmSearchBar {
  GtkWidget parent_instance;
  GtkWidget *entry, *steps;
  GtkLabel *count;
};

G_DEFINE_FINAL_TYPE(TmSearchBar, tm_search_bar, GTK_TYPE_WIDGET)

static guint changed_signal, step_signal;

char *tm_search_bar_get_search(TmSearchBar *self)
{
  return tm_search_prepare(gtk_editable_get_text(GTK_EDITABLE(self->entry)));
}

static char *describe_matches(TmMatches matches)
{
  g_autofree char *count = tm_format_value(matches.count, TM_UNIT_COUNT);
  g_autofree char *place = tm_format_value(matches.before + 1, TM_UNIT_COUNT);
  if (matches.is_on_one)
    return g_strdup_printf(C_("search", "%s of %s"), place, count);
  return g_strdup_printf(ngettext("%s match", "%s matches", matches.count), count);
}

void tm_search_bar_show_matches(TmSearchBar *self, TmMatches matches)
{
  g_autofree char *search = tm_search_bar_get_search(self);
  g_autofree char *text = describe_matches(matches);
  gtk_label_set_text(self->count, text);
  gtk_widget_set_visible(GTK_WIDGET(self->count), search != NULL);
  gtk_widget_set_visible(self->steps, search != NULL);
  gtk_widget_set_sensitive(self->steps, matches.count > 0);
}

static void on_changed(TmSearchBar *self)
{
  g_signal_emit(self, changed_signal, 0);
}

void tm_search_bar_clear(TmSearchBar *self)
{
  gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
}

static void go_next(TmSearchBar *self)
{
  g_signal_emit(self, step_signal, 0, 1);
}

static void go_previous(TmSearchBar *self)
{
  g_signal_emit(self, step_signal, 0, -1);
}

static gboolean tm_search_bar_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(TM_SEARCH_BAR(widget)->entry);
}

static void tm_search_bar_dispose(GObject *object)
{
  tm_unparent_children(GTK_WIDGET(object));
  G_OBJECT_CLASS(tm_search_bar_parent_class)->dispose(object);
}

static void tm_search_bar_class_init(TmSearchBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_search_bar_dispose;
  widget_class->grab_focus = tm_search_bar_grab_focus;
  changed_signal = g_signal_new("changed", TM_TYPE_SEARCH_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  step_signal = g_signal_new("step", TM_TYPE_SEARCH_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                             G_TYPE_NONE, 1, G_TYPE_INT);
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/search-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, TmSearchBar, entry);
  gtk_widget_class_bind_template_child(widget_class, TmSearchBar, count);
  gtk_widget_class_bind_template_child(widget_class, TmSearchBar, steps);
  gtk_widget_class_bind_template_callback(widget_class, on_changed);
  gtk_widget_class_bind_template_callback(widget_class, tm_search_bar_clear);
  gtk_widget_class_bind_template_callback(widget_class, go_next);
  gtk_widget_class_bind_template_callback(widget_class, go_previous);
}

static void tm_search_bar_init(TmSearchBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
