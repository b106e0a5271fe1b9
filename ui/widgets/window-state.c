#include "config.h"

#include "ui/widgets/window-state.h"

#include "core/paths.h"

GSettings *tm_window_state_new(void)
{
  g_autofree char *folder = tm_paths_find("data", TM_DATADIR "/glib-2.0/schemas");
  GSettingsSchemaSource *system = g_settings_schema_source_get_default();
  GSettingsSchemaSource *own =
      g_settings_schema_source_new_from_directory(folder, system, FALSE, NULL);
  GSettingsSchemaSource *source = own ? own : system;
  g_autoptr(GSettingsSchema) schema =
      source ? g_settings_schema_source_lookup(source, TM_APP_ID, TRUE) : NULL;
  g_clear_pointer(&own, g_settings_schema_source_unref);
  return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

guint64 tm_window_state_get_budget(GSettings *state)
{
  return state ? (guint64)g_settings_get_uint(state, "history-budget") * 1000 * 1000 : G_MAXUINT64;
}
