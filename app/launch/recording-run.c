#include "launch/recording.h"

/* How long a cancelled program has to end by itself. */
#define GRACE_SECONDS 3

static gboolean stop(gpointer recording)
{
  tm_recording_stop(recording);
  return G_SOURCE_REMOVE;
}

static gboolean on_cancelled(GCancellable *cancellable, gpointer recording)
{
  g_autoptr(GSource) later = g_timeout_source_new_seconds(GRACE_SECONDS);
  g_source_set_callback(later, stop, recording, NULL);
  g_source_attach(later, g_main_context_get_thread_default());
  return stop(recording);
}

TmRecording *tm_recording_run(const TmLaunch *launch, GCancellable *cancellable, GError **error)
{
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GMainLoop) loop = g_main_loop_new(context, FALSE);
  g_main_context_push_thread_default(context);
  TmRecording *recording = tm_recording_start(launch, error);
  if (recording) {
    g_autoptr(GSource) cancellation = g_cancellable_source_new(cancellable);
    g_source_set_callback(cancellation, G_SOURCE_FUNC(on_cancelled), recording, NULL);
    g_source_attach(cancellation, context);
    g_signal_connect_swapped(recording, "finished", G_CALLBACK(g_main_loop_quit), loop);
    g_main_loop_run(loop);
    g_source_destroy(cancellation);
  }
  g_main_context_pop_thread_default(context);
  return recording;
}
