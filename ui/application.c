#include "config.h"

#include "ui/application.h"

#include "ui/window.h"

#include <glib/gi18n.h>

#define CSS_FOLDER "/org/tidemark/Tidemark/css/"

struct _TmApplication {
  AdwApplication parent_instance;
  TmSettingsStore *store;
};

G_DEFINE_FINAL_TYPE(TmApplication, tm_application, ADW_TYPE_APPLICATION)

TmApplication *tm_application_new(void)
{
  return g_object_new(TM_TYPE_APPLICATION, "application-id", TM_APP_ID, "flags",
                      G_APPLICATION_HANDLES_OPEN, NULL);
}

static TmWindow *new_window(TmApplication *self)
{
  TmWindow *window = tm_window_new(GTK_APPLICATION(self), self->store);
  gtk_window_present(GTK_WINDOW(window));
  return window;
}

static void quit(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(self));
  for (GList *item = windows; item; item = item->next)
    gtk_window_close(item->data);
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
  static const GActionEntry actions[] = {{"quit", quit}};
  TmApplication *self = TM_APPLICATION(application);
  G_APPLICATION_CLASS(tm_application_parent_class)->startup(application);
  load_styles();
  self->store = tm_settings_store_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  gtk_application_set_accels_for_action(GTK_APPLICATION(self), "app.quit",
                                        (const char *[]){"<Control>q", NULL});
}

static void tm_application_shutdown(GApplication *application)
{
  g_clear_object(&TM_APPLICATION(application)->store);
  G_APPLICATION_CLASS(tm_application_parent_class)->shutdown(application);
}

static void tm_application_activate(GApplication *application)
{
  new_window(TM_APPLICATION(application));
}

static void tm_application_open(GApplication *application, GFile **files, int n_files,
                                const char *hint)
{
  for (int i = 0; i < n_files; i++)
    tm_window_open(new_window(TM_APPLICATION(application)), g_file_peek_path(files[i]));
}

static void tm_application_class_init(TmApplicationClass *class)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(class);
  application_class->startup = tm_application_startup;
  application_class->shutdown = tm_application_shutdown;
  application_class->activate = tm_application_activate;
  application_class->open = tm_application_open;
}

static void tm_application_init(TmApplication *self)
{
  g_set_application_name(_("Tidemark"));
}
