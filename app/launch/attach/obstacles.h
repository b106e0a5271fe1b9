/* Why a process cannot be attached to, in translated sentences that say what to do instead. */
#pragma once

#include "launch/proc/process.h"

/* What can be told without touching it; NULL if nothing is in the way. */
char *tm_attach_obstacle(const TmLiveProcess *process);

/* After Linux has refused, with the errno value `code`. */
char *tm_attach_explain_refusal(const TmLiveProcess *process, int code);

char *tm_attach_explain_gone(GPid pid);
char *tm_attach_explain_recorded(GPid pid);

/* Takes `cause`, and adds the advice to use standby. */
char *tm_attach_suggest_standby(char *cause);
