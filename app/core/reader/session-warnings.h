/* Puts what went wrong in a recording into words. Private to the session reader. */
#pragma once

#include "core/reader/image.h"
#include "format/frame.h"

void tm_warn_of_problem(TmSession *session, TmProblem problem, const char *text);

/* `offset` is where the good frames end. */
void tm_warn_of_bad_end(TmSession *session, goffset offset, gboolean is_damaged);
void tm_warn_of_part(TmSession *session, double start, double end);
void tm_warn_of_kept_part(TmSession *session, double start);
void tm_warn_of_short_span(TmSession *session, TmProblem problem, const char *text);
void tm_warn_of_save(TmSession *session, TmFields payload);

/* `end` is NULL unless the file is whole. After a copy, the recording went on. */
void tm_warn_of_images(TmSession *session, GPtrArray *images, const TmCommandEnd *end,
                       gboolean is_copy);
void tm_warn_of_missed_gcs(TmSession *session, GPtrArray *images);
void tm_warn_of_endings(TmSession *session, GPtrArray *images, const TmCommandEnd *end,
                        gboolean is_copy);
void tm_warn_of_collectors(TmSession *session);

void tm_warn_of_snapshot_notice(TmSession *session, TmNotice notice, guint64 number,
                                const char *text);

/* `n_by_outcome` counts those that ended, by TmHeapOutcome; `n_missing` those that never did. */
void tm_warn_of_lost_snapshots(TmSession *session, const guint *n_by_outcome, guint n_missing);
