/* What the readers of method profiles share. */
#pragma once

#include "core/session.h"
#include "import/decode/json.h"

/* A session with one process. `format` is translated. */
TmSession *tm_profile_session_new(const char *format, TmProfileKind kind, TmWeightUnit unit);

/* Any argument may be absent, as NULL or NAN. */
guint32 tm_intern_frame(TmSession *session, const char *name, const char *file, double line);

/* The location of a frame that was running `line`, which may be NAN. */
guint32 tm_intern_line(TmSession *session, guint32 method, double line);

/* Maps the numbers by which a file names its methods to indexes. */
GHashTable *tm_id_table_new(void);
void tm_id_table_add(GHashTable *table, double id, guint32 index);
guint32 tm_id_table_find(GHashTable *table, double id); /* or TM_NONE */

/* Samples of unequal weights are as uncertain as fewer equal ones of this size. */
typedef struct {
  double sum, squares;
} TmWeightTally;

static inline void tm_weight_tally_add(TmWeightTally *tally, double weight)
{
  tally->sum += weight;
  tally->squares += weight * weight;
}

static inline double tm_weight_tally_size(const TmWeightTally *tally)
{
  return tally->sum > 0 ? tally->squares / tally->sum : 0;
}

/* Whether an early line begins a JSON object, and `text` soon follows. */
gboolean tm_json_head_has(const TmInput *input, const char *text);

/* The beginning of that object, or NULL. */
TmValueTree *tm_json_read_head(const TmInput *input);

/* Reads from that object on. */
TmValueTree *tm_json_read_from_object(TmInput *input, GError **error);

/* Sets a TM_ERROR_BAD_INPUT with a translated message. Returns NULL. */
TmSession *tm_reject_profile(const char *message, GError **error);

/* Finishes the session and returns a new reference to it. */
TmSession *tm_profile_session_finish(TmSession *session);
