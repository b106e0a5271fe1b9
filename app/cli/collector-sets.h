/* The actions of the collectors command that concern whole sets. */
#pragma once

#include "cli/setup-edit.h"

gboolean tm_cli_list_sets(TmSetupEdit *edit, GError **error);
gboolean tm_cli_use_set(TmSetupEdit *edit, GError **error);
gboolean tm_cli_new_set(TmSetupEdit *edit, GError **error);
gboolean tm_cli_duplicate_set(TmSetupEdit *edit, GError **error);
gboolean tm_cli_rename_set(TmSetupEdit *edit, GError **error);
gboolean tm_cli_delete_set(TmSetupEdit *edit, GError **error);
gboolean tm_cli_import_sets(TmSetupEdit *edit, GError **error);
gboolean tm_cli_export_set(TmSetupEdit *edit, GError **error);
