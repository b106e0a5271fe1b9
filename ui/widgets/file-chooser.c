#include "ui/widgets/file-chooser.h"

typedef struct {
  GtkWidget *owner; /* weak */
  TmChosen *chosen;
} Request;

static GStrv get_paths(GtkFileChooser *chooser)
{
  g_autoptr(GListModel) files = gtk_file_chooser_get_files(chooser);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
    g_autoptr(GFile) file = g_list_model_get_item(files, i);
    if (g_file_peek_path(file))
      g_strv_builder_add(builder, g_file_peek_path(file));
  }
  return g_strv_builder_end(builder);
}

static void on_response(GtkNativeDialog *dialog, int response, Request *request)
{
  g_auto(GStrv) paths =
      response == GTK_RESPONSE_ACCEPT ? get_paths(GTK_FILE_CHOOSER(dialog)) : NULL;
  if (request->owner)
    request->chosen(request->owner, paths && paths[0] ? (const char *const *)paths : NULL);
  g_clear_weak_pointer(&request->owner);
  g_free(request);
  g_object_unref(dialog);
}

void tm_choose_files(GtkWidget *owner, TmChoice choice, const char *title,
                     const char *suggested_name, TmChosen *chosen)
{
  static const GtkFileChooserAction actions[] = {
      [TM_CHOOSE_FILE] = GTK_FILE_CHOOSER_ACTION_OPEN,
      [TM_CHOOSE_FILES] = GTK_FILE_CHOOSER_ACTION_OPEN,
      [TM_CHOOSE_FOLDER] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
      [TM_CHOOSE_SAVE] = GTK_FILE_CHOOSER_ACTION_SAVE,
  };
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
      title, GTK_WINDOW(gtk_widget_get_root(owner)), actions[choice], NULL, NULL);
  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(dialog), choice == TM_CHOOSE_FILES);
  if (choice == TM_CHOOSE_SAVE && suggested_name)
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), suggested_name);

  Request *request = g_new0(Request, 1);
  request->chosen = chosen;
  g_set_weak_pointer(&request->owner, owner);
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), request);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
