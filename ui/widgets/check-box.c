#include "ui/widgets/check-box.h"

struct _TmCheckBox {
  GtkCheckButton parent_instance;
};

G_DEFINE_FINAL_TYPE(TmCheckBox, tm_check_box, GTK_TYPE_CHECK_BUTTON)

static gboolean tm_check_box_focus(GtkWidget *widget, GtkDirectionType direction)
{
  return !gtk_widget_is_focus(widget) && gtk_widget_grab_focus(widget);
}

static void tm_check_box_class_init(TmCheckBoxClass *class)
{
  GTK_WIDGET_CLASS(class)->focus = tm_check_box_focus;
}

static void tm_check_box_init(TmCheckBox *self)
{
}
