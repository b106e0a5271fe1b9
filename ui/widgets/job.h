/* Runs one piece of work at a time off the main thread. It is also the busy indicator: a bar with
 * a title, progress and Cancel, hidden unless work has been going on for a moment. */
#pragma once

#include "core/progress.h"

#include <gtk/gtk.h>

/* In a template: <object class="TmJob" id="job"/>, after g_type_ensure(TM_TYPE_JOB). */
#define TM_TYPE_JOB (tm_job_get_type())
G_DECLARE_FINAL_TYPE(TmJob, tm_job, TM, JOB, GtkWidget)

typedef struct {
  /* On a worker thread. Returns the result, or NULL with an error. */
  gpointer (*work)(gpointer input, TmProgress *progress, GError **error);
  /* On the main thread; takes over `result`. The error is G_IO_ERROR_CANCELLED if the user pressed
   * Cancel. Not called once the work is superseded, or the job or `owner` is gone. */
  void (*done)(gpointer owner, gpointer result, const GError *error);
  GDestroyNotify free_input;  /* may be NULL; called on either thread */
  GDestroyNotify free_result; /* may be NULL; for a result that `done` never gets */
} TmJobSteps;

GtkWidget *tm_job_new(void);

/* Supersedes earlier work. `steps` is copied, `input` taken over, and `owner` is a GObject.
 * With a `title` of NULL the bar stays hidden. */
void tm_job_run(TmJob *self, const char *title, const TmJobSteps *steps, gpointer input,
                gpointer owner);

/* Cancels without calling `done`. */
void tm_job_abandon(TmJob *self);
gboolean tm_job_is_running(TmJob *self);
