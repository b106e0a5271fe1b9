/* The options that say what to record, shared by record and tune. */
#pragma once

#include "core/settings.h"

typedef struct {
  char *mode; /* NULL unless --mode was given */
  char *set;
  char *initial;
  char *interval;
  char *settings_file;
  gboolean no_settings;
  gboolean reversed[TM_N_SWITCHES]; /* its option was given */
  TmSettings *named;                /* holds the collectors given as options, in order */
} TmRecordOptions;

/* `options` should start zeroed. */
GOptionGroup *tm_record_options_group(TmRecordOptions *options);

/* The saved settings, with the options on top. Warns of a set-up that collects nothing. */
TmSettings *tm_record_options_resolve(const TmRecordOptions *options, GError **error);

void tm_record_options_clear(TmRecordOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmRecordOptions, tm_record_options_clear)

/* The COMMAND among parsed arguments; borrowed. NULL, with an error, if there is none. */
const char *const *tm_record_options_command(char **arguments, GError **error);
