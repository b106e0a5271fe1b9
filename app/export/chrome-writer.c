#include "export/chrome-writer.h"

TmChromeTrack tm_chrome_thread_track(const TmChromeWriter *writer, guint32 thread,
                                     TmChromeTrackKind kind)
{
  return (TmChromeTrack){writer->pids[tm_session_thread(writer->session, thread)->process],
                         (gint64)writer->session->processes->len +
                             (gint64)kind * writer->session->threads->len + thread + 1};
}

static double microseconds(double seconds)
{
  return round(seconds * 1e9) / 1e3;
}

void tm_chrome_begin_event(const TmChromeWriter *writer, TmChromeTrack track, const char *phase,
                           const char *category, const char *name, double time)
{
  tm_json_begin_object(writer->json, NULL);
  tm_json_string(writer->json, "ph", phase);
  tm_json_string(writer->json, "cat", category);
  tm_json_string(writer->json, "name", name);
  tm_json_integer(writer->json, "pid", track.pid);
  tm_json_integer(writer->json, "tid", track.tid);
  tm_json_number(writer->json, "ts", microseconds(time));
}

void tm_chrome_write_name(const TmChromeWriter *writer, TmChromeTrack track, const char *kind,
                          const char *name)
{
  tm_chrome_begin_event(writer, track, "M", "__metadata", kind, 0);
  tm_json_begin_object(writer->json, "args");
  tm_json_string(writer->json, "name", name);
  tm_json_end_object(writer->json);
  tm_json_end_object(writer->json);
}
