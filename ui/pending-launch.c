#include "launch/recording.h"
#include "launch/recovery.h"
#pragma GCC diagnostic ignored "-Wreturn-type"
TmRecording *tm_recording_start(const TmLaunch *launch, GError **error)
{
  g_set_error_literal(error, G_IO_ERROR, 0, "stub");
  return NULL;
}
const char *tm_recording_get_path(TmRecording *self)
{
}
void tm_recording_set_paused(TmRecording *self, gboolean paused)
{
}
void tm_recording_stop(TmRecording *self)
{
}
int tm_recording_get_exit_status(TmRecording *self)
{
}
const GError *tm_recording_get_problem(TmRecording *self)
{
}
GPtrArray *tm_recovery_list(void)
{
  return g_ptr_array_new();
}
char *tm_recovery_rebuild(const TmAbandoned *abandoned, TmProgress *progress, GError **error)
{
}
void tm_recovery_discard(const TmAbandoned *abandoned)
{
}
gboolean tm_unsaved_contains(const char *session_path)
{
  return 0;
}
gboolean tm_session_file_save_as(const char *session_path, const char *target, TmProgress *progress,
                                 GError **error)
{
}
void tm_unsaved_discard(const char *session_path)
{
}
__attribute__((weak)) gboolean tm_session_file_is_growing(const char *p);
gboolean tm_session_file_is_growing(const char *p)
{
  return 0;
}
