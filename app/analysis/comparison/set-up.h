/* How runs were set up, and where they differ in that. */
#pragma once

#include "analysis/sheet.h"
#include "core/json-writer.h"

typedef struct {
  char *id;    /* for JSON: "mode", "collector:Cart#total", "RUBY_GC_MALLOC_LIMIT" */
  char *label; /* translated */
  char *value; /* as in the settings file */
  char *shown; /* that, translated */
} TmSetUpFact;

/* TmSetUpFact items; NULL for imported data, which does not tell. */
GArray *tm_set_up_of(const TmSession *session);

/* `base` and `new` hold TmRun. `titles` names the two sides. */
void tm_set_up_describe_differences(const GPtrArray *base, const GPtrArray *new,
                                    const char *const titles[2], TmSheet *sheet);
void tm_set_up_write_differences(const GPtrArray *base, const GPtrArray *new, const char *key,
                                 TmJson *json);
