/* Names for GCs, their fields, processes and ranges. All are translated, and follow the locale. */
#pragma once

#include "core/session.h"

/* A field's name, which says so where this session measures it in CPU time. */
const char *tm_field_label(const TmSession *session, TmGcField field);

/* "4242 puma" */
char *tm_process_name(const TmSession *session, guint32 process);

/* "GC 12" */
char *tm_gc_name(const TmSession *session, guint32 row);

/* "Major" or "Minor"; NULL where the source does not say. */
const char *tm_gc_kind(const TmGc *gc);

/* "GC 12, Major, Start 1.234 s, Pause 3.21 ms, …": a whole GC for a screen reader. */
char *tm_gc_describe(const TmSession *session, guint32 row);

/* "1.200 s to 3.400 s", with as many decimals as tell the two apart. */
char *tm_range_describe(const TmSession *session, double from, double to);

/* "1,204 GCs" */
char *tm_gc_count_describe(guint32 count);

/* Whether the source's wall times are Ruby's own, and can be held against its mark times. */
gboolean tm_wall_can_be_short(const TmSession *session);

/* Why a GC's wall time is below its mark time; NULL where it is not. */
const char *tm_explain_short_wall(const TmSession *session, guint32 row);
