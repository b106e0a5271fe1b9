/* Streams JSON, whatever the locale. `key` is NULL inside an array and at the top. */
#pragma once

#include "core/distribution.h"

#include <stdio.h>

typedef struct TmJson TmJson;

TmJson *tm_json_new(FILE *stream, gboolean indent);
void tm_json_free(TmJson *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmJson, tm_json_free)

void tm_json_begin_object(TmJson *json, const char *key);
void tm_json_end_object(TmJson *json);
void tm_json_begin_array(TmJson *json, const char *key);
void tm_json_end_array(TmJson *json);

/* NULL, NAN and infinities are written as null. */
void tm_json_string(TmJson *json, const char *key, const char *value);
void tm_json_number(TmJson *json, const char *key, double value);
void tm_json_integer(TmJson *json, const char *key, gint64 value);
void tm_json_boolean(TmJson *json, const char *key, gboolean value);

/* An array of strings; empty if `values` is NULL. */
void tm_json_strv(TmJson *json, const char *key, const char *const *values);

/* Seconds as milliseconds, rounded to the nanosecond. */
void tm_json_milliseconds(TmJson *json, const char *key, double seconds);

/* {"total", "p50", "p95", "p99", "max"} in milliseconds, or null for no values. */
void tm_json_times(TmJson *json, const char *key, const TmDistribution *seconds);

/* Digits that read back as exactly `value`, with a dot in every locale. Returns `buffer`. */
const char *tm_exact_number(char buffer[G_ASCII_DTOSTR_BUF_SIZE], double value);
