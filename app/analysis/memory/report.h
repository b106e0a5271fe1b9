/* Answers "why does memory grow?" from whatever a session has, with the evidence. */
#pragma once

#include "analysis/memory/heap-pair.h"
#include "analysis/memory/survey.h"
#include "analysis/objects/tally.h"
#include "analysis/sheet.h"
#include "core/json-writer.h"

/* Both depths give the same answer and figures. */
typedef enum {
  TM_MEMORY_BRIEF, /* unpacks no heap snapshot, so it has no holders, nor the sites of a dump */
  TM_MEMORY_FULL,
} TmMemoryDepth;

/* The objects of one class that one line made. */
typedef struct {
  char *file;       /* NULL where unknown */
  guint32 line;     /* 0 likewise */
  char *class_name; /* NULL likewise */
  guint32 location; /* in TmSession.locations; TM_NONE for a dump's */
  guint32 own_line; /* where that is a library's: the program's own behind it. Else TM_NONE */
  /* Alive at the end, and the growth in that. Errors are 0 where objects were counted. */
  TmObjectAmount amount, growth;
} TmMemorySite;

typedef struct {
  char *path;        /* such as "Audit::RECENT[…].@payload" */
  char *shared_with; /* another's path, if that leads to many of the same objects; else NULL */
  TmHeapAmount amount, growth;
  const TmHolderOrigin *origin; /* belongs to the report's `heaps` */
} TmMemoryHolder;

/* A figure that is unavailable is NAN. */
typedef struct {
  TmSession *session;
  TmMemoryAnswer answer;
  char *title;        /* the answer in one line, with no full stop */
  char *text;         /* its evidence, then what to do */
  const char *advice; /* what to do: the end of `text` */
  guint32 process;    /* that it is about: the one that grows most. TM_NONE if there is none */

  TmInterval times; /* in which growth was measured, after warming up */
  double requests;  /* that the process began in those times */
  /* Bytes: of the objects kept, where those were measured and are the answer or all is steady;
   * else of resident memory. Each may be negative. */
  double growth, growth_per_second, growth_per_request;
  double growth_error;   /* half-width of a 95% interval, where `growth` comes from samples */
  double retained_bytes; /* of all its live objects at the end, with the buffers that they own */

  /* Each list has the greatest growth first; or where it shows no growth, as with one dump, the
   * most bytes. */
  GArray *sites;                /* TmMemorySite */
  GArray *holders;              /* TmMemoryHolder */
  TmObjectMeasure site_measure; /* of their order. Objects that were not followed are ALLOCATED */
  gboolean sites_show_growth, holders_show_growth;
  guint32 older, newer; /* the holders' rows of TmSession.heap_snapshots, or TM_NONE */
  TmHeapPair *heaps;    /* those two, analysed; NULL at TM_MEMORY_BRIEF or without any */

  GPtrArray *notes; /* translated sentences on what the data cannot show */

  guint rows_shown; /* of each list, by tm_memory_report_describe(); its owner may change it */

  TmScope scope;
  gboolean lies_outside; /* the growth, of the scope's range; so the answer is TM_MEMORY_UNKNOWN */
  GArray *diagnoses;     /* TmDiagnosis, by process */
} TmMemoryReport;

/* Takes the scope's range and process. Fails only when cancelled: a session with nothing on memory
 * gives TM_MEMORY_UNKNOWN, and a text that says what to record. */
TmMemoryReport *tm_memory_report_new(TmSession *session, const TmScope *scope, TmMemoryDepth depth,
                                     TmProgress *progress, GError **error);

/* As TM_MEMORY_FULL, but unpacks nothing if `known`, which may be NULL, has the right snapshots. It
 * comes from an earlier report on this session, or on the same growing recording. */
TmMemoryReport *tm_memory_report_renew(TmSession *session, const TmScope *scope, TmHeapPair *known,
                                       TmProgress *progress, GError **error);

/* As TM_MEMORY_BRIEF, from a survey of the scope's range that is at hand. */
TmMemoryReport *tm_memory_report_from(TmSession *session, const TmScope *scope,
                                      const TmSurvey *survey, TmProgress *progress, GError **error);
void tm_memory_report_free(TmMemoryReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmMemoryReport, tm_memory_report_free)

/* That of its process, which it must have. */
static inline const TmDiagnosis *tm_memory_report_diagnosis(const TmMemoryReport *report)
{
  return &g_array_index(report->diagnoses, TmDiagnosis, report->process);
}

static inline const TmMemorySite *tm_memory_report_site(const TmMemoryReport *report, guint index)
{
  return &g_array_index(report->sites, TmMemorySite, index);
}

static inline const TmMemoryHolder *tm_memory_report_holder(const TmMemoryReport *report,
                                                            guint index)
{
  return &g_array_index(report->holders, TmMemoryHolder, index);
}

/* The scope in which to add up sampled objects: for the growth of a leak, that of the report's
 * lists, which ends before the program dropped it. */
TmScope tm_memory_scope_for(TmSession *session, const TmScope *scope, TmObjectMeasure measure);

/* For reports on other things: a sentence or two that give the answer and point here. NULL unless
 * memory grows, or if the session was not read whole. */
char *tm_memory_headline(TmSession *session, const TmScope *scope);

/* Flags for the pieces of a sheet, which come in this order. */
typedef enum {
  TM_MEMORY_SHOW_VERDICT = 1 << 0,
  TM_MEMORY_SHOW_FIGURES = 1 << 1, /* parts of resident memory, processes, and logged counters */
  TM_MEMORY_SHOW_SITES = 1 << 2,
  TM_MEMORY_SHOW_HOLDERS = 1 << 3,
  TM_MEMORY_SHOW_NOTES = 1 << 4, /* without the session's warnings */
  TM_MEMORY_SHOW_ALL = (1 << 5) - 1,
} TmMemoryPieces;

void tm_memory_report_describe(const TmMemoryReport *report, TmMemoryPieces pieces, TmSheet *sheet);

/* A table of a tally's first `limit` rows, with its notes. */
void tm_memory_describe_tally(const TmSession *session, const TmObjectTally *tally,
                              TmObjectGrouping grouping, TmObjectMeasure measure, guint limit,
                              TmSheet *sheet);

/* As in JSON and on the command line; NULL-ended. */
extern const char *const TM_MEMORY_GROUPING_IDS[], *const TM_MEMORY_MEASURE_IDS[];

/* Writes the member "objects" of the open object. */
void tm_memory_write_tally(const TmSession *session, const TmObjectTally *tally,
                           TmObjectGrouping grouping, TmObjectMeasure measure, guint limit,
                           TmJson *json);

/* Writes members of the open object. */
void tm_memory_report_write_json(const TmMemoryReport *report, TmJson *json);
