#include "ui/shell/inputs.h"

#include "ui/widgets/file-chooser.h"

#include <glib/gi18n.h>

static void open_paths(gpointer window, const char *const *paths)
{
  if (paths)
    tm_window_open_all(window, paths);
}

void tm_inputs_choose_files(TmWindow *window)
{
  tm_choose_files(GTK_WIDGET(window), TM_CHOOSE_FILES, _("Open a Session or GC Data"), NULL,
                  open_paths);
}

static void open_each(gpointer window, const char *const *paths)
{
  if (paths)
    tm_window_open_each(window, paths);
}

void tm_inputs_choose_separate_files(TmWindow *window)
{
  tm_choose_files(GTK_WIDGET(window), TM_CHOOSE_FILES, _("Open Each in Its Own Window"), NULL,
                  open_each);
}

static gboolean open_files(TmWindow *window, GSList *files)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (; files; files = files->next)
    if (g_file_peek_path(files->data))
      g_strv_builder_add(builder, g_file_peek_path(files->data));
  g_auto(GStrv) paths = g_strv_builder_end(builder);
  if (!paths[0])
    tm_workspace_toast(tm_window_get_workspace(window), _("Only local files can be opened"));
  open_paths(window, (const char *const *)paths);
  return paths[0] != NULL;
}

static gboolean open_value(TmWindow *window, const GValue *value)
{
  if (G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST))
    return open_files(window, g_value_get_boxed(value));
  const char *text = g_value_get_string(value);
  g_autoptr(GBytes) bytes = g_bytes_new(text, text ? strlen(text) : 0);
  tm_window_open_bytes(window, bytes, _("Pasted Text"));
  return TRUE;
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr(TmWindow) window = data;
  const GValue *value = gdk_clipboard_read_value_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  if (!gtk_window_get_application(GTK_WINDOW(window)))
    return;
  if (value)
    open_value(window, value);
  else
    tm_workspace_toast(tm_window_get_workspace(window), _("The clipboard holds no text or file"));
}

void tm_inputs_paste(TmWindow *window)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(window));
  gboolean has_files =
      gdk_content_formats_contain_mime_type(gdk_clipboard_get_formats(clipboard), "text/uri-list");
  gdk_clipboard_read_value_async(clipboard, has_files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING,
                                 G_PRIORITY_DEFAULT, NULL, on_pasted, g_object_ref(window));
}

void tm_inputs_open_example(TmWindow *window)
{
  g_autoptr(GBytes) bytes =
      g_resources_lookup_data("/org/tidemark/Tidemark/example.tidemark", 0, NULL);
  tm_window_open_bytes(window, bytes, _("Example"));
}

void tm_inputs_accept_drops(TmWindow *window)
{
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_INVALID, GDK_ACTION_COPY);
  gtk_drop_target_set_gtypes(target, (GType[]){GDK_TYPE_FILE_LIST, G_TYPE_STRING}, 2);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(open_value), window);
  gtk_widget_add_controller(GTK_WIDGET(window), GTK_EVENT_CONTROLLER(target));
}
