/* One run in the history: a folder with its session, and a small file that lists it. */
#pragma once

#include "core/session.h"

#define TM_KEPT_SESSION_NAME "session.tidemark"

typedef struct {
  char *folder;
  char *path;        /* of its session */
  guint number;      /* counts up from 1; 0 if its description was lost */
  char *given_name;  /* NULL until the user names it */
  char *command;     /* for display */
  gint64 started_at; /* Unix time in microseconds */
  guint64 size;      /* bytes */

  /* NAN where unknown. The GCs are the collected ones, and their time is in pauses. */
  double duration, gc_count, gc_time, uncollected_gcs, exit_status;
} TmKeptRun;

/* NULL if the folder holds no session. A session whose description is damaged is still a run. */
TmKeptRun *tm_kept_run_read(const char *folder);
void tm_kept_run_free(TmKeptRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmKeptRun, tm_kept_run_free)

/* The given name, or "Run 3". */
char *tm_kept_run_name(const TmKeptRun *run);

/* When it ran, for how long, its GCs and its size, in one line. */
char *tm_kept_run_describe(const TmKeptRun *run);

/* Each of these changes the file alone, and keeps whatever else is in it. */
gboolean tm_kept_run_set_number(const char *folder, guint number, GError **error);
/* A blank name gives back the numbered one. */
gboolean tm_kept_run_set_name(const char *folder, const char *name, GError **error);
gboolean tm_kept_run_set_figures(const char *folder, const TmSession *session, GError **error);

gboolean tm_kept_run_delete(const char *folder, GError **error);
