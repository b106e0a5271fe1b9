#include "launch/flight/saver.h"

#include "core/units.h"
#include "launch/chunks/append.h"
#include "launch/flight/triggers.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Memory that hovers about its limit crosses it once. */
#define REARMING_SHARE 0.9

typedef struct {
  gboolean is_above_rss;
  double slow_gc; /* the start of the latest that went past the limit; NAN for none */
} Process;

struct TmSaver {
  double limits[TM_N_SAVE_METRICS];
  char *stem;
  gint64 started_at;
  void (*tell)(gpointer data, const char *text);
  gpointer tell_data;
  TmSaveSchedule schedule;
  GHashTable *processes; /* pid → Process, for those that have gone past a limit */
  guint64 n_told;        /* of the events that were passed over */
  GThread *writer;       /* NULL once joined */
  gboolean is_writing;   /* atomic */
};

typedef struct {
  TmSaver *saver;
  TmSave *save;
  TmExcerpt *excerpt;
  GString *remarks; /* for the end of the line that tells of it */
} Job;

static Process *find_process(const TmSaver *saver, gint64 pid)
{
  return g_hash_table_lookup(saver->processes, GSIZE_TO_POINTER(pid));
}

static Process *add_process(TmSaver *saver, gint64 pid)
{
  if (!find_process(saver, pid))
    g_hash_table_insert(saver->processes, GSIZE_TO_POINTER(pid),
                        g_memdup2(&(Process){FALSE, NAN}, sizeof(Process)));
  return find_process(saver, pid);
}

static gboolean is_past_limit(const TmSaveEvent *event)
{
  return event->limit > 0 && event->figure > event->limit;
}

static void end_request(gpointer data, gint64 pid, const TmLiveRequest *request)
{
  TmSaver *saver = data;
  TmSaveEvent event = {TM_SAVE_ON_LATENCY,
                       pid,
                       request->start,
                       request->duration,
                       saver->limits[TM_SAVE_ON_LATENCY],
                       (char *)request->label,
                       request->start + request->duration};
  if (request->is_collected && is_past_limit(&event))
    tm_save_schedule_add(&saver->schedule, &event);
}

static void end_stall(gpointer data, gint64 pid, const TmLiveGc *gc)
{
  TmSaver *saver = data;
  TmSaveEvent event = {TM_SAVE_ON_PAUSE, pid, gc->start, gc->pause, saver->limits[TM_SAVE_ON_PAUSE],
                       .end = gc->end};
  if (!gc->is_collected || !is_past_limit(&event))
    return;
  Process *process = add_process(saver, pid);
  if (process->slow_gc == gc->start)
    tm_save_schedule_amend(&saver->schedule, &event);
  else
    tm_save_schedule_add(&saver->schedule, &event);
  process->slow_gc = gc->start;
}

static void read_resident(gpointer data, gint64 pid, double time, double bytes)
{
  TmSaver *saver = data;
  TmSaveEvent event = {TM_SAVE_ON_RSS, pid, time, bytes, saver->limits[TM_SAVE_ON_RSS],
                       .end = time};
  Process *process = is_past_limit(&event) ? add_process(saver, pid) : find_process(saver, pid);
  if (!process)
    return;
  if (is_past_limit(&event) && !process->is_above_rss)
    tm_save_schedule_add(&saver->schedule, &event);
  process->is_above_rss =
      is_past_limit(&event) || (process->is_above_rss && bytes >= REARMING_SHARE * event.limit);
}

static void end_process(gpointer data, gint64 pid)
{
  g_hash_table_remove(((TmSaver *)data)->processes, GSIZE_TO_POINTER(pid));
}

TmSaver *tm_saver_new(const TmSaverPlan *plan, TmEvents *events)
{
  static const TmListener listener = {.end_stall = end_stall,
                                      .end_request = end_request,
                                      .read_resident = read_resident,
                                      .end_process = end_process};
  TmSaver *saver = g_new(TmSaver, 1);
  *saver = (TmSaver){.stem = g_strdup(plan->stem),
                     .started_at = plan->started_at,
                     .tell = plan->tell,
                     .tell_data = plan->tell_data,
                     .schedule = {tm_save_rate(), plan->span},
                     .processes = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  memcpy(saver->limits, plan->limits, sizeof saver->limits);
  tm_events_listen(events, &listener, saver);
  return saver;
}

static void mention_passed_over(TmSaver *saver, GString *text)
{
  guint64 count = saver->schedule.n_passed_over - saver->n_told;
  saver->n_told += count;
  g_autofree char *shown = tm_format_value((double)count, TM_UNIT_COUNT);
  if (count > 0)
    g_string_append_printf(
        g_string_append_c(text, ' '),
        ngettext("%s event was passed over, to limit the rate and number of saves.",
                 "%s events were passed over, to limit the rate and number of saves.", count),
        shown);
}

void tm_saver_free(TmSaver *saver)
{
  g_clear_pointer(&saver->writer, g_thread_join);
  g_autoptr(GString) text = g_string_new(NULL);
  mention_passed_over(saver, text);
  if (text->len > 0)
    saver->tell(saver->tell_data, g_strchug(text->str));
  g_clear_pointer(&saver->schedule.pending, tm_save_free);
  g_hash_table_unref(saver->processes);
  g_free(saver->stem);
  g_free(saver);
}

const TmSave *tm_saver_get_pending(const TmSaver *saver)
{
  return saver->schedule.pending;
}

gboolean tm_saver_is_writing(const TmSaver *saver)
{
  return g_atomic_int_get(&saver->is_writing);
}

void tm_saver_list_events(const TmSaver *saver, GByteArray *frames)
{
  const TmSave *save = saver->schedule.pending;
  for (guint i = 0; i < save->events->len; i++) {
    const TmSaveEvent *event = &g_array_index(save->events, TmSaveEvent, i);
    double scale = tm_save_metric_scale(event->metric);
    const double figures[] = {event->metric + 1, (double)event->pid, event->start * 1e9,
                              event->figure * scale, event->limit * scale};
    g_autoptr(GByteArray) fields = g_byte_array_new();
    for (gsize f = 0; f < G_N_ELEMENTS(figures); f++)
      tm_append_number(fields, (guint64)fmin(round(figures[f]), 1e19));
    tm_append_text(fields, event->label ? event->label : "");
    tm_append_number(fields, i + 1 == save->events->len ? save->n_unnamed : 0);
    tm_append_frame(frames, TM_FRAME_SAVED, fields);
  }
}

/* Sets errno on failure. */
static gboolean move_unless_taken(const char *temporary, const char *path)
{
  if (link(temporary, path) == 0)
    return TRUE;
  /* Some file systems have no links. */
  int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  return fd >= 0 && close(fd) == 0 && rename(temporary, path) == 0;
}

/* Sets `*path` in any case. Returns an errno value. */
static int write_file(const Job *job, const TmSaveEvent *event, char **path)
{
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(
      job->saver->started_at / G_USEC_PER_SEC + (gint64)event->start);
  g_autofree char *when = time ? g_date_time_format(time, "-%Y%m%d-%H%M%S") : NULL;
  g_autofree char *stem =
      g_strconcat(job->saver->stem, "-", TM_SAVE_METRIC_IDS[event->metric], when, NULL);
  *path = g_strconcat(stem, ".tidemark", NULL);
  g_autofree char *temporary = NULL;
  int fd = tm_excerpt_write_beside(job->excerpt, *path, &temporary);
  if (fd < 0)
    return errno;
  int code = close(fd) == 0 ? 0 : errno;
  for (int number = 2; !code && !move_unless_taken(temporary, *path); number++) {
    code = errno == EEXIST ? 0 : errno;
    g_free(*path);
    *path = g_strdup_printf("%s-%d.tidemark", stem, number);
  }
  unlink(temporary);
  return code;
}

static gpointer run_job(gpointer data)
{
  g_autofree Job *job = data;
  const TmSaveEvent *event = &g_array_index(job->save->events, TmSaveEvent, 0);
  g_autofree char *path = NULL;
  int code = write_file(job, event, &path);
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *why = tm_save_event_describe(event);
  g_autofree char *outcome =
      code ? g_strdup_printf(_("Cannot write “%s”: %s"), name, g_strerror(code))
           : g_strdup_printf(_("The moments around that are saved in %s"), name);
  g_autofree char *line = g_strconcat(why, job->remarks->str, " ", outcome, NULL);
  job->saver->tell(job->saver->tell_data, line);
  tm_save_free(job->save);
  tm_excerpt_free(job->excerpt);
  g_string_free(job->remarks, TRUE);
  g_atomic_int_set(&job->saver->is_writing, FALSE);
  return NULL;
}

void tm_saver_write(TmSaver *saver, TmExcerpt *excerpt)
{
  g_clear_pointer(&saver->writer, g_thread_join);
  Job job = {saver, g_steal_pointer(&saver->schedule.pending), excerpt, g_string_new(NULL)};
  TmSaveMetric metric = g_array_index(job.save->events, TmSaveEvent, 0).metric;
  mention_passed_over(saver, job.remarks);
  g_autofree char *limit = tm_format_value(saver->schedule.rate.n_saves, TM_UNIT_COUNT);
  if (saver->schedule.n_begun[metric] == saver->schedule.rate.n_saves)
    g_string_append_printf(g_string_append_c(job.remarks, ' '),
                           _("This is the last save for %s, since the limit is %s."),
                           TM_SAVE_METRIC_IDS[metric], limit);
  g_atomic_int_set(&saver->is_writing, TRUE);
  saver->writer = g_thread_new("tm-save", run_job, g_memdup2(&job, sizeof job));
}
