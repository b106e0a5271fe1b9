/* The user's settings for a program that stays open: saved at once, and kept in step with edits
 * made elsewhere. */
#pragma once

#include "settings/settings-edit.h"

#include <gio/gio.h>

/* Signal: "changed" (guint pages), with the TmSetupPages that differ; none if only the problem
 * did. */
#define TM_TYPE_SETTINGS_STORE (tm_settings_store_get_type())
G_DECLARE_FINAL_TYPE(TmSettingsStore, tm_settings_store, TM, SETTINGS_STORE, GObject)

TmSettingsStore *tm_settings_store_new(void);

/* Valid until the next change. To edit: tm_settings_copy(), change the copy, and set it. */
const TmSettings *tm_settings_store_get(TmSettingsStore *self);
void tm_settings_store_set(TmSettingsStore *self, const TmSettings *settings);

/* Sets one row's text, at a cost that does not depend on the number of rows. The settings have it
 * at once. Saving and "changed" wait for a pause in the typing, any other edit, or the call below.
 */
void tm_settings_store_type(TmSettingsStore *self, TmSetupPages page, guint index,
                            const char *text);
void tm_settings_store_end_typing(TmSettingsStore *self);

/* Why edits are not being saved, or NULL. They still apply until the program ends. */
const GError *tm_settings_store_get_problem(TmSettingsStore *self);

/* Whether that is because the file is damaged or newer, and so is being left alone. */
gboolean tm_settings_store_is_file_unusable(TmSettingsStore *self);

/* Saves in place of such a file, and returns the name under which that is kept. */
char *tm_settings_store_replace_file(TmSettingsStore *self, GError **error);
