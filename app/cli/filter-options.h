/* The options that choose filters: --hide-*, --settings and --no-settings. */
#pragma once

#include "core/settings.h"

/* Starts as {0}. */
typedef struct {
  GStrv hidden[TM_FILTER_GEM + 1]; /* by TmFilterKind */
  gboolean hide_libraries;
  char *settings;
  gboolean no_settings;
} TmFilterOptions;

void tm_filter_options_clear(TmFilterOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmFilterOptions, tm_filter_options_clear)

GOptionGroup *tm_cli_filter_options(TmFilterOptions *options);

/* The saved settings, with the options' filters on top. */
TmSettings *tm_cli_load_filters(const TmFilterOptions *options, GError **error);
