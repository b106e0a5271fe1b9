/* The methods of frameworks at which requests and queries are seen. */
#pragma once

#include "recorder/frameworks/watched.h"

/* Hooks the targets that `module` has. tm_code_hooks_commit() must follow. */
void tm_framework_targets_arm(VALUE module);
void tm_framework_targets_clear(void);

/* Whether a framework has been loaded without one of its targets, and no notice has said so. Safe
 * from the ticker. */
bool tm_framework_targets_are_missing(void);
void tm_framework_targets_report_missing(void);
