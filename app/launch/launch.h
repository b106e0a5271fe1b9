/* What to record, and how. */
#pragma once

#include "core/settings.h"

#include "format/frame.h"
#include <gio/gio.h>

typedef enum {
  TM_PROGRAM_IO_INHERIT, /* the program keeps our input, output and terminal */
  TM_PROGRAM_IO_CAPTURE, /* no input; output goes to the "output" signal */
} TmProgramIo;

/* Called on any thread, one call at a time. */
typedef TmSettings *TmReadSettings(gconstpointer data, GError **error);

/* Everything is borrowed, and copied by tm_recording_start(). */
typedef struct {
  const char *const *command;
  const char *working_folder;     /* NULL for ours */
  const char *const *environment; /* "NAME=value" items on top of ours; may be NULL */
  const TmSettings *settings;
  const char *output; /* NULL for an unsaved session, which lives until it is discarded */
  double duration;    /* seconds after which a session ends and the program goes on; 0 for never */
  TmProgramIo io;

  GPid attach_to;   /* a running Ruby to record in place of `command`; 0 for none */
  gboolean standby; /* sessions begin only on request */
  double delay;     /* seconds before the first session begins */
  double keep;      /* only so many of the latest seconds are held; 0 for all */
  double save_when[TM_N_SAVE_METRICS]; /* limits for saving, in seconds or bytes; 0 for none */
  const char *metrics;                 /* a Prometheus text file to keep current; may be NULL */

  gboolean names_by_time;        /* in place of `output`, each session gets the default name */
  gboolean joins_later;          /* with `attach_to`, starting does not wait for the processes */
  GCancellable *cancellable;     /* ends that wait; used only while starting, and may be NULL */
  gboolean is_controllable;      /* takes the requests of launch/control/client.h */
  TmReadSettings *read_settings; /* for sessions that those begin; NULL for `settings` */
  gconstpointer settings_data;   /* not copied: it must last until "finished" */
} TmLaunch;

TmLaunch *tm_launch_copy(const TmLaunch *launch);
void tm_launch_free(TmLaunch *copy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmLaunch, tm_launch_free)

/* Whether the program that it starts has a dormant recorder. */
static inline gboolean tm_launch_stands_by(const TmLaunch *launch)
{
  return !launch->attach_to && (launch->standby || launch->delay > 0);
}
