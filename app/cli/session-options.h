/* The options that say when to record and where the session goes, shared by record and attach. */
#pragma once

#include "launch/launch.h"

typedef struct {
  char *output;
  char *duration;
  char *delay;
  char *keep;
  GStrv save_when;
  char *metrics;
} TmSessionOptions;

/* `options` should start zeroed. */
GOptionGroup *tm_session_options_group(TmSessionOptions *options);

/* `launch` then borrows from `options`. */
gboolean tm_session_options_apply(const TmSessionOptions *options, TmLaunch *launch,
                                  GError **error);

void tm_session_options_clear(TmSessionOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmSessionOptions, tm_session_options_clear)
