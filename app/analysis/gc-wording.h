/* Names for GCs, their fields, processes and ranges. All are translated, and follow the locale. */
#pragma once

#include "core/session.h"

/* A field's name, which says so where this session measures it in CPU time. */
const char *tm_field_label(const TmSession *session, TmGcField field);

/* "4242 puma" */
char *tm_process_name(const TmSession *session, guint32 process);

/* "GC 12" */
char *tm_collection_name(const TmSession *session, guint32 row);

/* "Major" or "Minor"; NULL where the source does not say. */
const char *tm_collection_kind(const TmGc *gc);

/* "GC 12, Major, Start 1.234 s, Pause 3.21 ms, …": a whole collection for a screen reader. */
char *tm_collection_describe(const TmSession *session, guint32 row);

/* "1.200 s to 3.400 s", with as many decimals as tell the two apart. */
char *tm_range_describe(const TmSession *session, double from, double to);
