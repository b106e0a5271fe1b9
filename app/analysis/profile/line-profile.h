/* Figures for each line of source. Under recursion no moment counts twice: self times add up to the
 * profile's total, and a line's total is the time for which it was on the stack at all.
 *
 * A line's own figures include the methods without source that it calls, such as those written in
 * C. GC, waits for the GVL, and what a method did at no known line have rows without a line. */
#pragma once

#include "analysis/profile/call-tree.h"

typedef struct {
  guint32
      method;   /* in TmSession.methods; it tells the file. The first, where several share a line */
  guint32 line; /* 0 for none */
  TmFigures figures; /* without calls */
} TmLineRow;

typedef struct {
  TmStackView *view;
  guint32 thread; /* in TmSession.threads; TM_NONE when merged */
  double total;
  GArray *rows; /* TmLineRow, largest total first */
} TmLineProfile;

/* Fails with TM_ERROR_UNAVAILABLE, and the reason, unless the session's stacks have lines. */
gboolean tm_session_check_lines(const TmSession *session, GError **error);

/* One of the view's threads, or all merged if `thread` is NULL. Fails only when cancelled. */
TmLineProfile *tm_line_profile_new(TmStackView *view, const TmViewThread *thread,
                                   TmProgress *progress, GError **error);
void tm_line_profile_free(TmLineProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmLineProfile, tm_line_profile_free)

/* Largest first. Equal rows keep their order. */
void tm_line_profile_sort(TmLineProfile *profile, TmReportOrder order);

/* The line at which the method was for longest, with what it called from there; 0 if none. */
guint32 tm_find_hottest_line(const TmStackView *view, guint32 method);

/* A caveat for whoever reads the session's lines; NULL if there is none. */
const char *tm_describe_line_accuracy(const TmSession *session);

static inline const TmLineRow *tm_line_row(const TmLineProfile *profile, guint row)
{
  return &g_array_index(profile->rows, TmLineRow, row);
}
