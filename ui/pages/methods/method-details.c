#include "ui/pages/methods/method-details.h"

#include "analysis/profile/wording.h"
#include "core/method-name.h"
#include "ui/pages/methods/method-menu.h"
#include "ui/pages/methods/method-table.h"

#include <glib/gi18n.h>

struct _TmMethodDetails {
  GtkWidget parent_instance;
  GtkLabel *name, *folded, *location, *errors;
  GtkMenuButton *menu_button;
  TmMethodTable *callers, *callees;
  TmMethodMenu *menu;
};

G_DEFINE_FINAL_TYPE(TmMethodDetails, tm_method_details, GTK_TYPE_WIDGET)

static guint activated_signal;

static void pass_on(TmMethodDetails *self, guint method)
{
  g_signal_emit(self, activated_signal, 0, method);
}

void tm_method_details_set_up(TmMethodDetails *self, TmWorkspace *workspace)
{
  g_autoptr(GMenu) model = tm_method_menu_new_model();
  self->menu = tm_method_menu_attach(GTK_WIDGET(self), workspace);
  gtk_menu_button_set_menu_model(self->menu_button, G_MENU_MODEL(model));
  tm_method_table_set_up(self->callers, workspace, TM_LIST_CALLERS, _("Callers of the method"));
  tm_method_table_set_up(self->callees, workspace, TM_LIST_CALLEES, _("Callees of the method"));
}

void tm_method_details_show(TmMethodDetails *self, TmProfile *profile, guint32 row)
{
  if (!profile) {
    tm_method_table_reset(self->callers);
    tm_method_table_reset(self->callees);
    tm_method_menu_set_method(self->menu, NULL, 0);
    return;
  }
  tm_method_table_show(self->callers, profile, row, NULL);
  tm_method_table_show(self->callees, profile, row, NULL);
  const TmMethod *method = tm_profile_method(profile, row);
  g_autofree char *name = tm_printable_text(method->name);
  g_autofree char *location = tm_method_location(method, TRUE);
  g_autofree char *printable = tm_printable_text(location ? location : "");
  gtk_label_set_text(self->name, name);
  gtk_widget_set_visible(GTK_WIDGET(self->folded),
                         profile->view->holds_folded[tm_profile_row(profile, row)->method]);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), name);
  gtk_label_set_text(self->location, printable);
  g_autofree char *errors = tm_describe_row_errors(profile, row);
  gtk_label_set_text(self->errors, errors ? errors : "");
  gtk_widget_set_visible(GTK_WIDGET(self->errors), errors != NULL);
  tm_method_menu_set_method(self->menu, profile->view->session,
                            tm_profile_row(profile, row)->method);
}

void tm_method_details_view_source(TmMethodDetails *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "method.source", NULL);
}

void tm_method_details_focus(TmMethodDetails *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "method.focus", NULL);
}

static void tm_method_details_dispose(GObject *object)
{
  tm_unparent_children(GTK_WIDGET(object));
  G_OBJECT_CLASS(tm_method_details_parent_class)->dispose(object);
}

static void tm_method_details_class_init(TmMethodDetailsClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_method_details_dispose;
  activated_signal = g_signal_new("method-activated", TM_TYPE_METHOD_DETAILS, G_SIGNAL_RUN_LAST, 0,
                                  NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_type_ensure(TM_TYPE_METHOD_TABLE);
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/method-details.ui");
  gtk_widget_class_bind_template_child(widget_class, TmMethodDetails, name);
  gtk_widget_class_bind_template_child(widget_class, TmMethodDetails, folded);
  gtk_widget_class_bind_template_child(widget_class, TmMethodDetails, location);
  gtk_widget_class_bind_template_child(widget_class, TmMethodDetails, errors);
  gtk_widget_class_bind_template_child(widget_class, TmMethodDetails, menu_button);
  gtk_widget_class_bind_template_child(widget_class, TmMethodDetails, callers);
  gtk_widget_class_bind_template_child(widget_class, TmMethodDetails, callees);
  gtk_widget_class_bind_template_callback(widget_class, pass_on);
}

static void tm_method_details_init(TmMethodDetails *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
