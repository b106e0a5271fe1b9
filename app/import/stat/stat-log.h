/* Readings of GC.stat, from one file or several, and the session that they make. */
#pragma once

#include "core/session.h"
#include "import/stat/stat-fields.h"

#define TM_FEWEST_STAT_READINGS 3 /* of one process, to make a series */

typedef struct {
  TmLogTime time;
  double elapsed; /* seconds, or NAN */
  TmLogWriter writer;
  guint64 known; /* a bit for each of `figures` */
  double figures[TM_N_STAT_FIGURES];
  gboolean is_stat; /* and not RSS alone */
} TmStatReading;

typedef struct TmStatLog TmStatLog;

TmStatLog *tm_stat_log_new(void);
void tm_stat_log_free(TmStatLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStatLog, tm_stat_log_free)

gboolean tm_stat_log_add(TmStatLog *log, const TmStatReading *reading, GError **error);
void tm_stat_log_end_file(TmStatLog *log, gboolean is_cut);

/* How many readings of GC.stat it has. */
guint tm_stat_log_count(const TmStatLog *log);

/* NULL if the readings make no series. `reason` is then a translated sentence, or NULL if they are
 * merely too few. */
TmSession *tm_stat_log_finish(TmStatLog *log, const char **reason);
