/* The frame of the commands that print figures of one session. */
#pragma once

#include "analysis/findings/analysis.h"
#include "cli/command.h"

typedef struct {
  gboolean json;
  TmScope scope;
} TmAnalysisOptions;

/* Parses the options, with those of `extra` unless that is NULL, and returns the files. */
const char *const *tm_cli_parse_for_analysis(char ***arguments, const char *summary,
                                             GOptionGroup *extra, TmAnalysisOptions *options,
                                             GError **error);

/* Does that, loads them, and prints the analysis with the session's warnings. Returns the exit
 * status. */
int tm_cli_analyse(char ***arguments, const char *summary,
                   void (*describe)(const TmAnalysis *, TmSheet *),
                   void (*write_json)(const TmAnalysis *, TmJson *), GError **error);
