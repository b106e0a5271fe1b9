/* Keeps what a widget shows in step with the workspace, working it out on a job.
 *
 * It runs only while the widget is on screen. A hidden widget is emptied by any change, so that it
 * neither holds on to an old session nor comes back with old figures. Another session empties it
 * too. More of the same recording lets work in hand finish, and then waits a few times as long as
 * that took, which leaves the processor to the program that is being measured. */
#pragma once

#include "ui/widgets/job.h"
#include "ui/widgets/workspace.h"

#define TM_TYPE_QUERY (tm_query_get_type())
G_DECLARE_FINAL_TYPE(TmQuery, tm_query, TM, QUERY, GObject)

typedef enum {
  TM_WATCH_SESSION = 1 << 0, /* waits for one, and follows its growth */
  TM_WATCH_SCOPE = 1 << 1,
  TM_WATCH_FILTERS = 1 << 2,
} TmWatch;

typedef enum {
  TM_REFRESH_AFTERWARDS, /* work in hand finishes and is shown first: for changes in a stream */
  TM_REFRESH_AT_ONCE,    /* work in hand is dropped; the old result stays until the new one */
  TM_REFRESH_FROM_EMPTY, /* both are dropped */
} TmRefresh;

/* The workspace as it was when a run began. */
typedef struct {
  TmSession *session; /* NULL unless watched; a result that points into it takes a reference */
  TmScope scope;
  TmSettings *filters; /* NULL unless watched */
  gpointer details;    /* whatever else the work needs, from `prepare` */
  const char *title;   /* translated, for the job's bar; `prepare` may change it */
} TmQuestion;

typedef struct {
  TmWatch watched;
  TmRefresh on_change; /* of the scope or the filters */
  const char *title;   /* untranslated; NULL keeps the job's bar hidden */
  /* On the main thread, before each run; may be NULL. FALSE if that leaves no work to do. */
  gboolean (*prepare)(gpointer widget, TmQuestion *question);
  /* On a worker thread. Returns the result, or NULL with an error. */
  gpointer (*work)(const TmQuestion *question, TmProgress *progress, GError **error);
  /* Takes over `result`. With neither that nor an error, the widget must let go of what it shows.
   * May be NULL, as may `work`, if `prepare` does everything. */
  void (*show)(gpointer widget, gpointer result, const GError *error);
  GDestroyNotify free_details; /* may be NULL; called on either thread */
  GDestroyNotify free_result;  /* for a result that `show` never gets */
} TmQuerySteps;

/* The query belongs to `widget`, and ends with it. `steps` must be static. `job` may be NULL if no
 * bar is wanted. Workspace handlers that were connected earlier run before the query's. */
TmQuery *tm_query_attach(GtkWidget *widget, TmWorkspace *workspace, TmJob *job,
                         const TmQuerySteps *steps);

/* For a change that the query does not watch. */
void tm_query_refresh(TmQuery *self, TmRefresh how);
