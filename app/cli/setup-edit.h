/* What the collectors and filters commands share: loading, the verbs common to both, and saving. */
#pragma once

#include "cli/command.h"
#include "core/json-writer.h"
#include "settings/rule.h"

typedef struct {
  TmSetupPages page;
  const char *file; /* NULL for the saved settings */
  TmSettings *settings;
  char **operands; /* after the verb */
  char *set;       /* to act on in place of the one in use; may be NULL */
  gboolean json;
  gboolean disabled;
  int choice;   /* the status or kind given by an option, or -1 */
  char *report; /* what a verb has to say once its edit is saved; may be NULL */
} TmSetupEdit;

typedef struct {
  const char *name;
  int n_operands; /* -1 for one or more */
  gboolean (*run)(TmSetupEdit *edit, GError **error);
  gboolean can_be_undone;
  gboolean only_reads;
  gboolean spans_sets; /* so --set does not go with it */
} TmSetupVerb;

/* Parses `arguments`, and runs one of `verbs` (ending with {NULL}) or of the common ones.
 * `options` are the command's own. */
int tm_cli_edit_setup(TmSetupEdit *edit, char ***arguments, const char *summary,
                      const GOptionEntry *options, const TmSetupVerb *verbs, GError **error);

/* The indexes (guint) of the rows with this text, last first. None is an error. */
GArray *tm_cli_find_rules(const TmSetupEdit *edit, const char *text, GError **error);

gboolean tm_cli_add_rules(TmSetupEdit *edit, GError **error);
void tm_cli_write_rules(const TmSetupEdit *edit, TmJson *json);
void tm_cli_print_rules(const TmSetupEdit *edit);
