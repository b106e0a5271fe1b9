/* Sampled objects added up by where they were made, as estimates of all objects. */
#pragma once

#include "analysis/objects/node-sites.h"
#include "core/progress.h"
#include "core/scope.h"

typedef enum {
  TM_OBJECTS_ALLOCATED, /* made in the range */
  TM_OBJECTS_ALIVE,     /* made at any time, and alive at the range's end */
  TM_OBJECTS_GROWING,   /* alive at its end, less alive at its start; may be negative */
  TM_N_OBJECT_MEASURES,
} TmObjectMeasure;

typedef enum {
  TM_OBJECTS_BY_SITE, /* line and class together */
  TM_OBJECTS_BY_LINE,
  TM_OBJECTS_BY_CLASS,
  TM_OBJECTS_BY_GEM,
  TM_OBJECTS_BY_LABEL,
  TM_N_OBJECT_GROUPINGS,
} TmObjectGrouping;

/* An error is the half-width of a 95% interval. All are NAN where the measure is unavailable. */
typedef struct {
  double objects, bytes;
  double objects_error, bytes_error;
} TmObjectAmount;

typedef struct {
  char *name;         /* "file:line", the class, the gem or the label; translated where none */
  guint32 location;   /* by site or line: in TmSession.locations. Else, or if unknown, TM_NONE */
  guint32 own_line;   /* where that is a library's: the program's own line behind most of it */
  guint32 class_name; /* in TmSession.strings; unless by site or class, that with most bytes */
  TmObjectAmount amounts[TM_N_OBJECT_MEASURES];
} TmObjectRow;

typedef struct {
  GArray *rows; /* TmObjectRow, with most bytes of the chosen measure first; some have none */
  TmObjectAmount totals[TM_N_OBJECT_MEASURES];
  TmInterval growth; /* what TM_OBJECTS_GROWING covers. With no range, warming up is left out */
  GPtrArray *notes;  /* translated sentences that a reader of the figures needs */
} TmObjectTally;

/* Fails with TM_ERROR_UNAVAILABLE, and what to record, if the session lacks the measure. */
gboolean tm_session_check_objects(const TmSession *session, TmObjectMeasure measure,
                                  GError **error);

/* Takes the scope's range and process. Fails as above, or when cancelled. */
TmObjectTally *tm_object_tally_new(const TmSession *session, const TmScope *scope,
                                   TmObjectGrouping grouping, TmObjectMeasure order,
                                   TmProgress *progress, GError **error);
void tm_object_tally_free(TmObjectTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmObjectTally, tm_object_tally_free)

/* A made-up session of one thread whose stacks weigh the measure's bytes, for a flame graph. Each
 * stack ends in a frame for the class. Stacks that shrank are left out. */
TmSession *tm_object_stacks_new(const TmSession *session, const TmScope *scope,
                                TmObjectMeasure measure, TmProgress *progress, GError **error);

/* Translated. */
const char *tm_object_measure_title(TmObjectMeasure measure);
const char *tm_object_grouping_title(TmObjectGrouping grouping);

static inline const TmObjectRow *tm_object_tally_row(const TmObjectTally *tally, guint index)
{
  return &g_array_index(tally->rows, TmObjectRow, index);
}
