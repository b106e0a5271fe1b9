/* Small measures and phrases that the analyses share. */
#pragma once

#include "core/json-writer.h"
#include "core/scope.h"

/* NAN unless the source tells the kind of every one of the rows. */
double tm_count_majors(const TmSession *session, const GArray *rows);

/* Collections in the range that the scope omits because they started while collection was OFF. */
guint tm_count_left_out(const TmSession *session, const TmScope *scope, const GArray *rows);
char *tm_explain_left_out(guint count);

/* A new array that owns copies of the session's warnings. */
GPtrArray *tm_copy_warnings(const TmSession *session);

void tm_json_strings(TmJson *json, const char *key, const GPtrArray *strings);

/* A fraction or a rate, without the digits that are only rounding dust. */
void tm_json_share(TmJson *json, const char *key, double share);
