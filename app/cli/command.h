/* What the commands of tidemark-cli share. */
#pragma once

#include "core/scope.h"

enum {
  TM_EXIT_OK = 0,
  TM_EXIT_LIMIT_EXCEEDED = 1,
  TM_EXIT_UNUSABLE = 2,
};

/* `arguments` is NULL-ended, and begins with the command's name. Returns the exit status; when
 * `error` is set, main() prints it and exits with TM_EXIT_UNUSABLE. */
typedef int TmCommand(char ***arguments, GError **error);

/* Parses and removes the options, leaving the name and then the operands. `groups` is
 * NULL-ended, and is taken over. `operands` and `summary` are translated already. */
gboolean tm_cli_parse(char ***arguments, const char *operands, const char *summary,
                      const GOptionEntry *entries, GOptionGroup *const *groups, GError **error);

/* --from, --to and --all, written to `scope`, which should start as TM_SCOPE_WHOLE. */
GOptionGroup *tm_cli_scope_options(TmScope *scope);

/* The index of `value` in `ids`, or -1 with an error that names `option` and lists the choices. */
int tm_cli_choose(const char *option, const char *value, const char *const *ids, GError **error);

/* Reads a finite number written with a dot. */
gboolean tm_cli_number(const char *option, const char *text, double *number, GError **error);

/* Prints a line on standard error, after the program's name. */
void tm_cli_tell(const char *format, ...) G_GNUC_PRINTF(1, 2);
