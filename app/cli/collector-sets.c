#include "cli/collector-sets.h"

#include "core/units.h"
#include "settings/collector-sets.h"
#include "settings/set-files.h"

#include <glib/gi18n.h>

static void write_sets(const TmSettings *settings, const GArray *order)
{
  g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
  tm_json_begin_object(json, NULL);
  tm_json_begin_array(json, "sets");
  for (guint i = 0; i < order->len; i++) {
    TmCollectorSet set = tm_settings_get_set(settings, g_array_index(order, guint, i));
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", set.name);
    tm_json_boolean(json, "in_use", set.id == settings->set_id);
    tm_json_string(json, "initial", set.initially_on ? "on" : "off");
    tm_json_integer(json, "rows", set.collectors->len);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_end_object(json);
}

static void print_sets(const TmSettings *settings, const GArray *order)
{
  for (guint i = 0; i < order->len; i++) {
    TmCollectorSet set = tm_settings_get_set(settings, g_array_index(order, guint, i));
    g_autofree char *rows = tm_format_value(set.collectors->len, TM_UNIT_COUNT);
    g_autofree char *size =
        g_strdup_printf(ngettext("%s row", "%s rows", set.collectors->len), rows);
    printf("%c %s  (%s, %s)\n", set.id == settings->set_id ? '*' : ' ', set.name, size,
           set.initially_on ? _("normally ON") : _("normally OFF"));
  }
}

gboolean tm_cli_list_sets(TmSetupEdit *edit, GError **error)
{
  g_autoptr(GArray) order = tm_sets_in_order(edit->settings);
  (edit->json ? write_sets : print_sets)(edit->settings, order);
  return TRUE;
}

gboolean tm_cli_use_set(TmSetupEdit *edit, GError **error)
{
  return tm_sets_use(edit->settings, edit->operands[0], error);
}

gboolean tm_cli_new_set(TmSetupEdit *edit, GError **error)
{
  return tm_sets_create(edit->settings, edit->operands[0], NULL, error);
}

gboolean tm_cli_duplicate_set(TmSetupEdit *edit, GError **error)
{
  int index = tm_sets_find(edit->settings, edit->operands[0], error);
  if (index < 0)
    return FALSE;
  TmCollectorSet model = tm_settings_get_set(edit->settings, index);
  return tm_sets_create(edit->settings, edit->operands[1], &model, error);
}

gboolean tm_cli_rename_set(TmSetupEdit *edit, GError **error)
{
  int index = tm_sets_find(edit->settings, edit->operands[0], error);
  return index >= 0 && tm_sets_rename(edit->settings, index, edit->operands[1], error);
}

gboolean tm_cli_delete_set(TmSetupEdit *edit, GError **error)
{
  int index = tm_sets_find(edit->settings, edit->operands[0], error);
  if (index < 0 || !tm_sets_delete(edit->settings, index, error))
    return FALSE;
  if (index == 0)
    edit->report = g_strdup_printf(_("The set “%s” is now in use"), edit->settings->set_name);
  return TRUE;
}

gboolean tm_cli_import_sets(TmSetupEdit *edit, GError **error)
{
  g_autoptr(TmSettings) read = tm_sets_read(edit->operands[0], error);
  edit->report = read ? tm_sets_import(edit->settings, read, error) : NULL;
  return edit->report != NULL;
}

gboolean tm_cli_export_set(TmSetupEdit *edit, GError **error)
{
  return tm_set_export(tm_settings_get_set(edit->settings, 0), edit->operands[0], error);
}
