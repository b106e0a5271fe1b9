/* The frame of the commands that print one analysis of one file. */
#pragma once

#include "cli/command.h"
#include "core/analysis/document.h"
#include "core/json-writer.h"

/* Writes to `json` unless that is NULL, and to `document` otherwise. */
typedef void TmAnalysisWriter(const TmSession *session, const TmScope *scope, TmJson *json,
                              TmDocument *document);

int tm_cli_analyse(char ***arguments, const char *summary, TmAnalysisWriter *write, GError **error);
