/* --state, --request and --slowest, which choose among a session's method data. */
#pragma once

#include "analysis/profile/stack-shape.h"
#include "core/scope.h"

typedef struct {
  TmStateChoice state;
  char *label;
  double slowest; /* a share; 0 if not given */
} TmChoiceOptions;

GOptionGroup *tm_cli_choice_options(TmChoiceOptions *options);
void tm_choice_options_clear(TmChoiceOptions *options);

static inline gboolean tm_choice_options_are_given(const TmChoiceOptions *options)
{
  return options->state != TM_SHOW_ALL_STATES || options->label || options->slowest > 0;
}

/* Fails if the session has no such label, or its methods cannot be narrowed to requests. */
gboolean tm_cli_choose_requests(const TmChoiceOptions *options, const TmSession *session,
                                TmRequestChoice *choice, GError **error);

/* Sets `found`, in TmSession.strings, or fails with the nearest label. */
gboolean tm_cli_find_label(const char *typed, const TmSession *session, guint32 *found,
                           GError **error);
