#include "config.h"

#include "ui/shell/session/recent-files.h"

/* Recent files are marked by a name that the file chooser does not use. Older entries have
 * a group instead, which GTK drops when the address of its name ends in a zero byte. */
#define RECENT_OWNER TM_APP_ID
#define OLD_RECENT_GROUP "tidemark"

enum {
  MAX_RECENT_FILES = 10
};

void tm_recent_files_add(const char *path)
{
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  GtkRecentData data = {
      .mime_type = g_str_has_suffix(path, ".tidemark") ? "application/x-tidemark" : "text/plain",
      .app_name = RECENT_OWNER,
      .app_exec = "tidemark %f",
  };
  g_mkdir_with_parents(g_get_user_data_dir(), 0700); /* GTK does not, and then cannot store */
  if (uri)
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

static int newest_first(gconstpointer a, gconstpointer b)
{
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                             gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

static gboolean is_ours(GtkRecentInfo *info)
{
  return gtk_recent_info_has_application(info, RECENT_OWNER) ||
         gtk_recent_info_has_group(info, OLD_RECENT_GROUP);
}

static void append_file(GMenu *menu, GtkRecentInfo *info)
{
  g_autofree char *path = g_filename_from_uri(gtk_recent_info_get_uri(info), NULL, NULL);
  if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return;
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *parent = g_path_get_dirname(path);
  g_autofree char *folder = g_filename_display_basename(parent);
  g_autoptr(GString) label = g_string_new(NULL);
  g_string_printf(label, "%s — %s", name, folder);
  g_string_replace(label, "_", "__", 0); /* not a mnemonic */
  g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
  g_menu_item_set_action_and_target(item, "win.open-path", "^ay", path);
  g_menu_append_item(menu, item);
}

void tm_recent_files_fill(GMenu *menu)
{
  GList *items = gtk_recent_manager_get_items(gtk_recent_manager_get_default());
  items = g_list_sort(items, newest_first);
  g_menu_remove_all(menu);
  for (GList *item = items; item; item = item->next)
    if (is_ours(item->data) && g_menu_model_get_n_items(G_MENU_MODEL(menu)) < MAX_RECENT_FILES)
      append_file(menu, item->data);
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
}
