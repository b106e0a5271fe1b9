#include "config.h"

#include "ui/shell/application.h"

#include "ui/shell/recovery-offer.h"
#include "ui/shell/window.h"

#include <glib/gi18n.h>

#define CSS_FOLDER "/org/tidemark/Tidemark/css/"

struct _TmApplication {
  AdwApplication parent_instance;
  TmSettingsStore *store;
};

G_DEFINE_FINAL_TYPE(TmApplication, tm_application, ADW_TYPE_APPLICATION)

/* Each launch is a process of its own: the programs that it records must get the folder and the
 * PATH (and so the Ruby) of the terminal that it was started from. */
TmApplication *tm_application_new(void)
{
  return g_object_new(TM_TYPE_APPLICATION, "application-id", TM_APP_ID, "flags",
                      G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}

static TmWindow *new_window(TmApplication *self)
{
  return tm_window_new(GTK_APPLICATION(self), self->store);
}

static void on_new_window(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  new_window(self);
}

static void recover(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tm_offer_recovery(new_window(self));
}

/* From libadwaita 1.5 a dialog lies inside its window, and would be closed in the window's place.
 */
static void close_with_dialog(GtkWindow *window)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  AdwDialog *dialog =
      ADW_IS_APPLICATION_WINDOW(window)
          ? adw_application_window_get_visible_dialog(ADW_APPLICATION_WINDOW(window))
          : NULL;
  if (dialog)
    adw_dialog_close(dialog);
#endif
  gtk_window_close(window);
}

static void quit(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(self));
  for (GList *item = windows; item; item = item->next)
    close_with_dialog(item->data);
}

/* Each page brings its own style sheet. */
static void load_styles(void)
{
  g_auto(GStrv) names = g_resources_enumerate_children(CSS_FOLDER, 0, NULL);
  for (char **name = names; *name; name++) {
    g_autofree char *path = g_strconcat(CSS_FOLDER, *name, NULL);
    g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(provider, path);
    gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                               GTK_STYLE_PROVIDER(provider),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  }
}

static void tm_application_startup(GApplication *application)
{
  static const GActionEntry actions[] = {
      {"new-window", on_new_window}, {"recover", recover}, {"quit", quit}};
  TmApplication *self = TM_APPLICATION(application);
  G_APPLICATION_CLASS(tm_application_parent_class)->startup(application);
  load_styles();
  self->store = tm_settings_store_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  gtk_window_set_default_icon_name(TM_APP_ID);
}

static void tm_application_shutdown(GApplication *application)
{
  g_settings_sync();
  tm_settings_store_end_typing(TM_APPLICATION(application)->store);
  g_clear_object(&TM_APPLICATION(application)->store);
  G_APPLICATION_CLASS(tm_application_parent_class)->shutdown(application);
}

static void tm_application_activate(GApplication *application)
{
  tm_offer_recovery(new_window(TM_APPLICATION(application)));
}

static void tm_application_open(GApplication *application, GFile **files, int n_files,
                                const char *hint)
{
  g_autoptr(GFile) dash = g_file_new_for_commandline_arg("-");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (int i = 0; i < n_files; i++) {
    g_autofree char *uri = g_file_get_uri(files[i]);
    const char *path = g_file_equal(files[i], dash) ? "-" : g_file_peek_path(files[i]);
    g_strv_builder_add(builder, path ? path : uri);
  }
  g_auto(GStrv) paths = g_strv_builder_end(builder);
  TmWindow *window = new_window(TM_APPLICATION(application));
  tm_window_open_all(window, (const char *const *)paths);
  tm_mention_recovery(window);
}

static int tm_application_handle_local_options(GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains(options, "version"))
    return -1;
  g_print("tidemark %s\n", TM_VERSION);
  return EXIT_SUCCESS;
}

static void tm_application_class_init(TmApplicationClass *class)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(class);
  application_class->handle_local_options = tm_application_handle_local_options;
  application_class->startup = tm_application_startup;
  application_class->shutdown = tm_application_shutdown;
  application_class->activate = tm_application_activate;
  application_class->open = tm_application_open;
}

static void tm_application_init(TmApplication *self)
{
  GApplication *application = G_APPLICATION(self);
  g_set_application_name(_("Tidemark"));
  g_application_set_option_context_parameter_string(application, _("[FILE…]"));
  g_application_set_option_context_summary(
      application,
      _("Profile a Ruby program, or open sessions and GC data. “-” is standard input."));
  g_application_add_main_option(application, "version", 0, 0, G_OPTION_ARG_NONE,
                                _("Print the version"), NULL);
}
