/* How to run a script that the user has picked. */
#pragma once

#include <glib.h>

typedef struct {
  char *command; /* a line for tm_command_from_text() */
  char *folder;  /* to run it in */
} TmScriptRun;

/* A script beneath a Gemfile runs through Bundler, from that folder; any other from its own. */
TmScriptRun tm_script_run(const char *path);
void tm_script_run_clear(TmScriptRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmScriptRun, tm_script_run_clear)
