#include "ui/pages/methods/methods-keys.h"

static const struct {
  const char *keys, *action;
  int step; /* the action's argument; 0 if it has none */
} KEYS[] = {
    {"<Control>f", "methods.search"},          {"<Control>g", "methods.step", 1},
    {"<Control><Shift>g", "methods.step", -1}, {"<Control><Shift>f", "methods.focus-selected"},
    {"<Alt>Left", "methods.undo-focus"},       {"<Control>l", "methods.fold"},
    {"<Alt>Up", "methods.resize-details", 1},  {"<Alt>Down", "methods.resize-details", -1},
};

void tm_methods_keys_install(GtkWidget *page)
{
  GtkShortcutController *controller = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
  gtk_shortcut_controller_set_scope(controller, GTK_SHORTCUT_SCOPE_MANAGED);
  for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++) {
    GtkShortcut *shortcut = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(KEYS[i].keys),
                                             gtk_named_action_new(KEYS[i].action));
    if (KEYS[i].step)
      gtk_shortcut_set_arguments(shortcut, g_variant_new_int32(KEYS[i].step));
    gtk_shortcut_controller_add_shortcut(controller, shortcut);
  }
  gtk_widget_add_controller(page, GTK_EVENT_CONTROLLER(controller));
}
