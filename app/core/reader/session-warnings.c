#include "core/reader/session-warnings.h"

#include "format/method-pattern.h"

#include <glib/gi18n.h>

void tm_warn_of_problem(TmSession *session, TmProblem problem, const char *text)
{
  switch (problem) {
  case TM_PROBLEM_UNSUPPORTED_RUBY:
    tm_session_warn(session,
                    _("A process ran unrecorded on %s. Tidemark records CRuby 3.1 to 4.0."), text);
    break;
  case TM_PROBLEM_WRITE_FAILED:
    session->complete = FALSE;
    tm_session_warn(session,
                    _("The session is incomplete: a process could not write its data (%s)."), text);
    break;
  case TM_PROBLEM_LOCKED_OUT:
    session->complete = FALSE;
    tm_session_warn(session, _("The session is incomplete: a process changed its user or its root "
                               "folder, and could not reach Tidemark to go on recording."));
    break;
  case TM_PROBLEM_LEFT_OUT:
    tm_session_warn(session, _("Processes that Tidemark could not attach to are missing: %s."),
                    text);
    break;
  case TM_PROBLEM_RECOVERED:
    tm_session_warn(session, _("This session was recovered after Tidemark was cut off. The "
                               "program’s exit status is unknown."));
    break;
  case TM_PROBLEM_START_LOST:
    session->complete = FALSE;
    tm_session_warn(session, _("The session is incomplete: the file that Tidemark was writing was "
                               "deleted or changed before it could be recovered."));
    break;
  case TM_PROBLEM_SPAN_TOO_BIG:
  case TM_PROBLEM_SPAN_UNWRITTEN:
    tm_warn_of_short_span(session, problem, text);
    break;
  }
}

void tm_warn_of_bad_end(TmSession *session, goffset offset, gboolean is_damaged)
{
  g_autofree char *byte = tm_format_value((double)offset, TM_UNIT_COUNT);
  session->complete = FALSE;
  if (is_damaged)
    tm_session_warn(session, _("The file is damaged at byte %s. What comes before that is shown."),
                    byte);
  else if (!session->growing)
    tm_session_warn(session,
                    _("The file is cut short after byte %s, so the session is incomplete. If "
                      "Tidemark was killed or the disk was full, “tidemark-cli recover” on that "
                      "machine may restore the rest."),
                    byte);
}

void tm_warn_of_part(TmSession *session, double start, double end)
{
  g_autofree char *from = tm_format_value(start, TM_UNIT_INSTANT);
  g_autofree char *to = tm_format_value(fmax(start, end), TM_UNIT_INSTANT);
  session->complete = FALSE;
  session->is_part = TRUE;
  tm_session_warn(session, _("This file is part of a longer recording: from %s to %s."), from, to);
}

static void warn_of_notice(TmSession *session, TmNotice notice, guint64 number, const char *text)
{
  g_autofree char *count = tm_format_value((double)number, TM_UNIT_COUNT);
  switch (notice) {
  case TM_NOTICE_C_CALL_HOOK:
    tm_session_warn(session,
                    _("%s is a C method or an attribute, so its collector needed a hook on every C "
                      "call. That can make a program two to three times slower; a collector on a "
                      "Ruby method that calls it costs next to nothing."),
                    text);
    break;
  case TM_NOTICE_TREE_FULL:
    tm_session_warn(session,
                    _("The call tree reached its size limit, so later new calls count as their "
                      "callers. Frames affected: %s."),
                    count);
    break;
  case TM_NOTICE_TARGETS_FULL:
    tm_session_warn(session,
                    _("The collectors match too many methods, and later ones were not watched. "
                      "Use narrower wildcards. The limit is %s."),
                    count);
    break;
  case TM_NOTICE_EVERY_CALL_HOOK:
    tm_session_warn(session,
                    _("In this Ruby %s, collectors needed a hook on every call. That can make a "
                      "program many times slower."),
                    text);
    break;
  case TM_NOTICE_WATCH_FAILED:
    tm_session_warn(session, _("A collector may have missed a method: %s"), text);
    break;
  case TM_NOTICE_RACTOR:
    tm_session_warn(session, _("The program started a Ractor. Methods and collectors cover the "
                               "main Ractor only, and allocations per method stop there."));
    break;
  case TM_NOTICE_GC_HOOKS_OFF:
    tm_session_warn(session,
                    _("Ruby %s can crash if GCs are timed while a Ractor starts, so none were "
                      "timed after the first Ractor. Ruby 3.1.4, 3.2.3 and 3.3 fix that."),
                    text);
    break;
  case TM_NOTICE_TRACE_GAPS:
    tm_session_warn(session,
                    _("Ruby %s interrupts tracing when it frees a Ractor, so traced calls and "
                      "times may be too low. Sampling is not affected, nor is Ruby 4.0."),
                    text);
    break;
  case TM_NOTICE_STAYS_SLOWER:
    tm_session_warn(session, "%s",
                    _("This session needed a hook on every call, whose effect cannot be undone in "
                      "this process. The program stays slower until it is restarted."));
    break;
  case TM_NOTICE_FIBERS_FULL:
    tm_session_warn(session,
                    _("Too many fibers were suspended at once, so the open calls of the oldest "
                      "were forgotten. Fibers affected: %s."),
                    count);
    break;
  case TM_NOTICE_LABELS_FULL:
    tm_session_warn(session,
                    _("A process had too many different labels, so later ones share the label "
                      "“%s”. The limit is %s."),
                    TM_OTHER_LABELS, count);
    break;
  case TM_NOTICE_QUERY_TEXTS_FULL:
    tm_session_warn(session,
                    _("A process had too many different queries, so later ones share the text "
                      "“%s”. The limit is %s."),
                    TM_OTHER_QUERIES, count);
    break;
  case TM_NOTICE_REQUESTS_DROPPED:
    tm_session_warn(session,
                    _("A process had too many requests, so its last ones were not recorded. "
                      "Requests affected: %s."),
                    count);
    break;
  case TM_NOTICE_QUERIES_DROPPED:
    tm_session_warn(session,
                    _("There were too many queries to list them all. The rest still count in "
                      "their requests’ totals. Queries affected: %s."),
                    count);
    break;
  case TM_NOTICE_NO_FRAMEWORKS:
    tm_session_warn(session,
                    _("In this Ruby %s, web requests, jobs and queries cannot be found. Each call "
                      "of a Collect method still counts as a request."),
                    text);
    break;
  case TM_NOTICE_TARGETS_MISSING:
    tm_session_warn(session,
                    _("A framework lacks a method that Tidemark watches, so its requests, labels "
                      "or queries may be missing: %s."),
                    text);
    break;
  case TM_NOTICE_OBJECTS_RACTOR:
    tm_session_warn(session, _("Objects cannot be followed safely beside a Ractor, so figures of "
                               "objects end where the first one started."));
    break;
  case TM_NOTICE_OBJECTS_LOST:
    tm_session_warn(session, _("Ruby ran a GC without announcing it, as it can while another tool "
                               "traces allocations. Figures of objects end before that GC."));
    break;
  case TM_NOTICE_OBJECTS_FULL:
    tm_session_warn(session,
                    _("A process kept too many sampled objects, so figures of objects end where "
                      "it reached the limit of %s."),
                    count);
    break;
  case TM_NOTICE_CLASSES_FULL:
    tm_session_warn(session,
                    _("A process made objects of too many classes, so later ones share the name "
                      "“%s”. The limit is %s."),
                    TM_OTHER_CLASSES, count);
    break;
  case TM_NOTICE_NO_OBJECTS:
    tm_session_warn(session, _("In this Ruby %s, objects could not be sampled."), text);
    break;
  case TM_NOTICE_OUT_OF_MEMORY:
    session->complete = FALSE;
    tm_session_warn(session, _("The session is incomplete: the recorder ran out of memory."));
    break;
  case TM_NOTICE_NO_TIMER:
    session->complete = FALSE;
    tm_session_warn(session,
                    _("The session is incomplete: the recorder could not start its thread."));
    break;
  case TM_NOTICE_SNAPSHOT_RACTORS:
  case TM_NOTICE_SNAPSHOT_MEMORY:
  case TM_NOTICE_SNAPSHOT_SANDBOX:
  case TM_NOTICE_SNAPSHOT_FAILED:
  case TM_NOTICE_SNAPSHOT_MISSED:
  case TM_NOTICE_SNAPSHOT_WAITS:
    tm_warn_of_snapshot_notice(session, notice, number, text);
    break;
  case TM_NOTICE_SHUTDOWN_GAP:
  case TM_NOTICE_DAEMON:
  case TM_NOTICE_JOINED_LATE:
  case TM_NOTICE_RUNS_ON:
  case TM_N_NOTICES:
    break;
  }
}

static gboolean tells_of_limit(int notice)
{
  return notice == TM_NOTICE_TARGETS_FULL || notice == TM_NOTICE_LABELS_FULL ||
         notice == TM_NOTICE_QUERY_TEXTS_FULL || notice == TM_NOTICE_OBJECTS_FULL ||
         notice == TM_NOTICE_CLASSES_FULL;
}

static void warn_of_notices(TmSession *session, GPtrArray *images)
{
  for (int notice = 1; notice < TM_N_NOTICES; notice++) {
    const char *text = NULL;
    guint64 number = 0;
    for (guint i = 0; i < images->len; i++) {
      const TmImage *image = images->pdata[i];
      text = text ? text : image->notice_texts[notice];
      guint64 own = image->notice_numbers[notice];
      number = tells_of_limit(notice) ? MAX(number, own) : number + own;
    }
    if (text)
      warn_of_notice(session, (TmNotice)notice, number, text);
  }
}

void tm_warn_of_images(TmSession *session, GPtrArray *images, const TmCommandEnd *end,
                       gboolean is_copy)
{
  /* The window shows the first warning, and this one explains gaps in the chart. */
  tm_warn_of_missed_gcs(session, images);
  warn_of_notices(session, images);
  if (end && session->complete)
    tm_warn_of_endings(session, images, end, is_copy);
}

void tm_warn_of_collectors(TmSession *session)
{
  for (guint row = 0; row < session->collector_results->len; row++) {
    const TmCollector *collector = tm_settings_collector(session->settings, row);
    const TmCollectorResult *result =
        &g_array_index(session->collector_results, TmCollectorResult, row);
    TmPattern pattern;
    TmPatternFault fault = tm_collector_parse(collector->name, &pattern);
    if (!collector->enabled || result->matched || fault == TM_PATTERN_EMPTY)
      continue;
    if (fault != TM_PATTERN_OK)
      tm_session_warn(session, _("The collector “%s” is not a valid name, and had no effect."),
                      collector->name);
    else if (pattern.kind == TM_PATTERN_LABEL && !session->settings->requests)
      tm_session_warn(
          session, _("The collector “%s” could not match, because requests were not looked for."),
          collector->name);
    else if (result->nearest && !(pattern.kind == TM_PATTERN_LABEL && session->growing))
      tm_session_warn(session, _("The collector “%s” never matched. The nearest name is %s."),
                      collector->name, result->nearest);
    else if (!session->growing)
      tm_session_warn(session, _("The collector “%s” never matched."), collector->name);
  }
}
