#include "ui/pages/methods/shape-bar.h"

#include "analysis/profile/view-notes.h"
#include "ui/pages/methods/method-menu.h"

#include <glib/gi18n.h>

enum {
  LAST_NAME_CHARACTERS = 12
};

/* They are made once, so that a growing recording does not take the keyboard from one. */
typedef struct {
  GtkWidget *lead, *button;
  GtkLabel *name, *share;
} Crumb;

struct _TmShapeBar {
  GtkWidget parent_instance;
  GtkToggleButton *fold;
  GtkBox *trail;
  Crumb crumbs[TM_MAX_FOCUSES];
  TmStackShape shape;
};

G_DEFINE_FINAL_TYPE(TmShapeBar, tm_shape_bar, GTK_TYPE_WIDGET)

static guint changed_signal;

const TmStackShape *tm_shape_bar_get_shape(TmShapeBar *self)
{
  return &self->shape;
}

static void show_share(const Crumb *crumb, double share)
{
  const char *name = gtk_label_get_text(crumb->name);
  g_autofree char *percentage = tm_format_value(share, TM_UNIT_SHARE);
  g_autofree char *label =
      isnan(share)
          ? g_strdup_printf(_("Undo the focus on %s"), name)
          : g_strdup_printf(_("Undo the focus on %s, which is %s of the whole"), name, percentage);
  gtk_label_set_text(crumb->share, isnan(share) ? "" : percentage);
  gtk_widget_set_tooltip_text(crumb->button, label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(crumb->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 label, -1);
}

void tm_shape_bar_show_shares(TmShapeBar *self, const TmStackView *view)
{
  for (guint i = 0; i < TM_MAX_FOCUSES; i++) {
    const Crumb *crumb = &self->crumbs[i];
    gboolean is_used = i < self->shape.n_focuses, is_last = i + 1 == self->shape.n_focuses;
    /* The last says what is on show, so in a narrow window the others give way to it. */
    gtk_widget_set_visible(crumb->lead, i == 0 ? is_last : is_used);
    gtk_widget_set_visible(crumb->button, is_used);
    gtk_widget_set_visible(GTK_WIDGET(crumb->share), is_last);
    int length = (int)g_utf8_strlen(gtk_label_get_text(crumb->name), -1);
    gtk_label_set_width_chars(crumb->name,
                              is_last && i > 0 ? MIN(length, LAST_NAME_CHARACTERS) : -1);
    if (is_used)
      show_share(crumb, view ? tm_stack_view_focus_share(view, i) : NAN);
  }
}

static void settle(TmShapeBar *self)
{
  self->shape.fold_libraries =
      gtk_widget_get_sensitive(GTK_WIDGET(self->fold)) && gtk_toggle_button_get_active(self->fold);
  tm_shape_bar_show_shares(self, NULL);
}

static void announce(TmShapeBar *self)
{
  settle(self);
  g_signal_emit(self, changed_signal, 0);
}

void tm_shape_bar_reset(TmShapeBar *self, const TmSession *session)
{
  self->shape.n_focuses = 0;
  gtk_widget_set_sensitive(GTK_WIDGET(self->fold),
                           !session || session->profile != TM_PROFILE_PAIRS);
  settle(self);
}

gboolean tm_shape_bar_focus(TmShapeBar *self, guint64 key, const char *name)
{
  TmStackShape *shape = &self->shape;
  if (shape->n_focuses > 0 && shape->focuses[shape->n_focuses - 1].key == key)
    return TRUE;
  if (shape->n_focuses == TM_MAX_FOCUSES)
    return FALSE;
  gtk_label_set_text(self->crumbs[shape->n_focuses].name, name);
  shape->focuses[shape->n_focuses++] = (TmMethodFocus){key};
  announce(self);
  return TRUE;
}

static void keep_focuses(TmShapeBar *self, guint count)
{
  if (gtk_widget_get_focus_child(GTK_WIDGET(self->trail)))
    gtk_widget_grab_focus(GTK_WIDGET(self->fold));
  self->shape.n_focuses = count;
  announce(self);
}

void tm_shape_bar_undo_focus(TmShapeBar *self)
{
  if (self->shape.n_focuses > 0)
    keep_focuses(self, self->shape.n_focuses - 1);
}

void tm_shape_bar_toggle_folding(TmShapeBar *self)
{
  if (gtk_widget_get_sensitive(GTK_WIDGET(self->fold)))
    gtk_toggle_button_set_active(self->fold, !gtk_toggle_button_get_active(self->fold));
}

static void on_crumb_clicked(TmShapeBar *self, GtkWidget *button)
{
  for (guint i = 0; i < self->shape.n_focuses; i++)
    if (self->crumbs[i].button == button)
      keep_focuses(self, i);
}

static Crumb add_crumb(TmShapeBar *self, const char *lead)
{
  Crumb crumb = {
      .lead = gtk_label_new(lead),
      .name = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START, NULL),
      .share = GTK_LABEL(gtk_label_new(NULL)),
  };
  GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
  gtk_widget_add_css_class(GTK_WIDGET(crumb.share), "numeric");
  gtk_box_append(content, GTK_WIDGET(crumb.name));
  gtk_box_append(content, GTK_WIDGET(crumb.share));
  gtk_box_append(content, gtk_image_new_from_icon_name("window-close-symbolic"));
  crumb.button = g_object_new(GTK_TYPE_BUTTON, "child", content, NULL);
  g_signal_connect_swapped(crumb.button, "clicked", G_CALLBACK(on_crumb_clicked), self);
  gtk_box_append(self->trail, crumb.lead);
  gtk_box_append(self->trail, crumb.button);
  return crumb;
}

static void tm_shape_bar_dispose(GObject *object)
{
  tm_unparent_children(GTK_WIDGET(object));
  G_OBJECT_CLASS(tm_shape_bar_parent_class)->dispose(object);
}

static void tm_shape_bar_class_init(TmShapeBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_shape_bar_dispose;
  changed_signal = g_signal_new("changed", TM_TYPE_SHAPE_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/shape-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, TmShapeBar, fold);
  gtk_widget_class_bind_template_child(widget_class, TmShapeBar, trail);
  gtk_widget_class_bind_template_callback(widget_class, announce);
}

static void tm_shape_bar_init(TmShapeBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  for (guint i = 0; i < TM_MAX_FOCUSES; i++)
    self->crumbs[i] = add_crumb(self, i ? "›" : _("Focus:"));
  settle(self);
}
