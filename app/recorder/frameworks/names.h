/* The names that the handlers ask for, interned as a session begins. */
#pragma once

#include "recorder/base/ruby-api.h"

typedef struct {
  ID call, env, action_missing;
  ID at_app, at_env, at_mapping, at_run, at_action_name, at_processed_sql, at_raw_sql;
} TmFrameworkNames;

extern TmFrameworkNames tm_names;

void tm_names_intern(void);
