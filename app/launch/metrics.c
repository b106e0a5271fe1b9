#include "launch/metrics.h"

#include "core/error.h"
#include "core/output-file.h"
#include "launch/folder.h"
#include "launch/live/tallies.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
  WRITE_PERIOD_US = 1000000,
  FILE_MODE = 0644, /* node_exporter is another user */
};

struct TmMetrics {
  char *path, *identity;
  TmMetricsWarn *warn;
  gpointer warn_data;
  gboolean has_told_failure, has_told_rival;
  struct stat written;

  TmTallies *tallies;
  TmEvents *events; /* NULL between sessions */
  gboolean has_gc_data;
  gboolean has_joined; /* a process has, in this session */
  gint64 due;          /* monotonic µs */
  double last_recorded;
};

static const struct {
  const char *name, *help;
} LEVELS[TM_N_LIVE_LEVELS] = {
    [TM_LIVE_RESIDENT] = {"tidemark_resident_bytes",
                          "Resident memory that no file backs, summed over processes."},
    [TM_LIVE_PROPORTIONAL] = {"tidemark_proportional_bytes",
                              "Resident memory that no file backs, with shared pages split."},
    [TM_LIVE_HEAP] = {"tidemark_heap_bytes", "Pages of Ruby's heap, summed over processes."},
    [TM_LIVE_MALLOC_USED] = {"tidemark_malloc_used_bytes",
                             "Resident memory in use from malloc, summed over processes."},
    [TM_LIVE_MALLOC_FREE] = {"tidemark_malloc_free_bytes",
                             "Resident memory that is free in malloc, summed over processes."},
    [TM_LIVE_SURVIVING_OBJECTS] = {"tidemark_surviving_objects",
                                   "Objects that survived the last GC, summed over processes."},
    [TM_LIVE_OLD_OBJECTS] = {"tidemark_old_objects",
                             "Old objects after the last GC, summed over processes."},
};

static void put_gauge(TmExposition *out, const char *name, const char *help, double value)
{
  tm_exposition_begin(out, name, "gauge", help);
  tm_exposition_put(out, NULL, value);
}

static void expose_levels(const TmLiveLevels *levels, TmExposition *out)
{
  put_gauge(out, "tidemark_processes", "Ruby processes being recorded.", levels->n_processes);
  for (TmLiveLevel level = 0; level < TM_N_LIVE_LEVELS; level++)
    put_gauge(out, LEVELS[level].name, LEVELS[level].help, levels->sums[level]);
  put_gauge(out, "tidemark_largest_resident_bytes",
            "Resident memory that no file backs, of the process with the most.",
            levels->largest[TM_LIVE_RESIDENT]);
}

static GString *expose(const TmMetrics *metrics)
{
  TmLiveLevels levels = metrics->events ? tm_events_measure(metrics->events) : (TmLiveLevels){0};
  TmExposition out = {g_string_new(NULL), metrics->identity};
  put_gauge(&out, "tidemark_recording", "1 while a Ruby process is being recorded, else 0.",
            levels.n_processes > 0);
  put_gauge(&out, "tidemark_last_recorded_timestamp_seconds",
            "When a Ruby process was last being recorded.", metrics->last_recorded);
  if (levels.n_processes > 0)
    expose_levels(&levels, &out);
  tm_tallies_expose(metrics->tallies, &out);
  return out.text;
}

/* The temporary name does not end in ".prom". Nothing is synced: a second later it is out of date.
 */
static gboolean write_file(TmMetrics *metrics, GError **error)
{
  g_autoptr(GString) text = expose(metrics);
  g_autofree char *folder = g_path_get_dirname(metrics->path);
  g_autofree char *temporary = g_build_filename(folder, ".tidemark-XXXXXX", NULL);
  int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, FILE_MODE);
  struct stat written;
  if (fd >= 0)
    fchmod(fd, FILE_MODE);
  gboolean is_done = fd >= 0 && tm_write_all(fd, (const guint8 *)text->str, text->len) &&
                     fstat(fd, &written) == 0 && rename(temporary, metrics->path) == 0;
  int code = errno;
  if (fd >= 0)
    close(fd);
  if (is_done) {
    metrics->written = written;
    return TRUE;
  }
  if (fd >= 0)
    unlink(temporary);
  g_autofree char *name = g_filename_display_name(metrics->path);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"), name,
              g_strerror(code));
  return FALSE;
}

static gboolean has_rival(const TmMetrics *metrics)
{
  struct stat now;
  return metrics->written.st_size > 0 && stat(metrics->path, &now) == 0 && S_ISREG(now.st_mode) &&
         (now.st_ino != metrics->written.st_ino || now.st_size != metrics->written.st_size);
}

static void tell_failure(TmMetrics *metrics, const GError *error)
{
  if (metrics->has_told_failure)
    return;
  metrics->has_told_failure = TRUE;
  g_autofree char *text = g_strdup_printf(
      _("%s. The metrics are out of date until it can be written; recording is unaffected."),
      error->message);
  metrics->warn(metrics->warn_data, text);
}

static void keep_current(TmMetrics *metrics)
{
  if (!metrics->has_told_rival && has_rival(metrics)) {
    metrics->has_told_rival = TRUE;
    g_autofree char *name = g_filename_display_name(metrics->path);
    g_autofree char *text = g_strdup_printf(
        _("Something else has written “%s”. Give each program a metrics file of its own."), name);
    metrics->warn(metrics->warn_data, text);
  }
  g_autoptr(GError) error = NULL;
  if (!write_file(metrics, &error))
    tell_failure(metrics, error);
}

/* Follows links, even where the file does not exist yet but its folder does. */
static char *resolve(const char *path)
{
  char *target = realpath(path, NULL);
  if (target)
    return target;
  g_autofree char *given_folder = g_path_get_dirname(path);
  g_autofree char *folder = realpath(given_folder, NULL);
  g_autofree char *name = g_path_get_basename(path);
  return folder ? g_build_filename(folder, name, NULL) : g_canonicalize_filename(path, NULL);
}

static gboolean is_session(const TmLaunch *launch, const char *path)
{
  g_autofree char *session = launch->output ? resolve(launch->output) : NULL;
  return g_str_has_suffix(path, ".tidemark") || g_strcmp0(path, session) == 0;
}

static gboolean holds_metrics(const char *path)
{
  static const char START[] = "# HELP tidemark_";
  char start[sizeof START] = {0};
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  gssize length = fd < 0 ? -1 : read(fd, start, sizeof start - 1);
  if (fd >= 0)
    close(fd);
  return length > 0 && g_str_equal(start, START);
}

/* A program may be told where its metrics go, so those of an earlier run pass. */
static gboolean is_used(const TmLaunch *launch, const char *path)
{
  for (const char *const *word = launch->command; word && *word; word++)
    if (tm_output_would_replace(path, *word))
      return !holds_metrics(path);
  return FALSE;
}

static gboolean check_path(const TmLaunch *launch, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name(launch->metrics);
  struct stat old;
  if (!*launch->metrics || g_str_equal(launch->metrics, "-") ||
      g_str_has_suffix(launch->metrics, "/") || (stat(path, &old) == 0 && !S_ISREG(old.st_mode)))
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("The metrics need an ordinary file, which “%s” is not"), name);
  else if (is_session(launch, path))
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("“%s” is a session’s name. Choose another for the metrics."), name);
  else if (is_used(launch, path))
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("The metrics would replace “%s”, which the command uses. Choose another name."),
                name);
  else if (!g_str_has_suffix(path, ".prom") && stat(path, &old) == 0 && old.st_size > 0 &&
           !holds_metrics(path))
    g_set_error(
        error, TM_ERROR, TM_ERROR_USAGE,
        _("The metrics would replace “%s”, which holds something else. Choose another name."),
        name);
  else
    return TRUE;
  return FALSE;
}

/* No two files in a folder share it, and a restart does not change it. */
static char *identify(const char *path)
{
  g_autofree char *name = g_path_get_basename(path);
  char *suffix = g_str_has_suffix(name, ".prom") ? strrchr(name, '.') : name;
  if (suffix > name)
    *suffix = '\0';
  return tm_exposition_label("program", name);
}

TmMetrics *tm_metrics_new(const TmLaunch *launch, TmMetricsWarn *warn, gpointer data,
                          GError **error)
{
  g_autoptr(TmMetrics) metrics = g_new(TmMetrics, 1);
  *metrics = (TmMetrics){resolve(launch->metrics),    identify(launch->metrics), warn, data,
                         .tallies = tm_tallies_new(), .last_recorded = NAN};
  if (!check_path(launch, metrics->path, error))
    return NULL;
  g_autoptr(GError) failure = NULL;
  if (write_file(metrics, &failure))
    return g_steal_pointer(&metrics);
  /* On a server, a full disk is no reason to keep the program from starting. */
  if (!g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOSPC)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  tell_failure(metrics, failure);
  return g_steal_pointer(&metrics);
}

void tm_metrics_free(TmMetrics *metrics)
{
  tm_tallies_free(metrics->tallies);
  g_free(metrics->identity);
  g_free(metrics->path);
  g_free(metrics);
}

static void note_recording(TmMetrics *metrics)
{
  metrics->last_recorded = (double)(g_get_real_time() / 1000) / 1e3;
  if (metrics->has_gc_data)
    tm_tallies_expect_gcs(metrics->tallies);
}

static void end_process(gpointer metrics, gint64 pid)
{
  note_recording(metrics);
}

void tm_metrics_begin_session(TmMetrics *metrics, TmEvents *events, const TmSettings *settings)
{
  static const TmListener LISTENER = {.end_process = end_process};
  tm_events_listen(events, &LISTENER, metrics);
  tm_events_listen(events, &TM_TALLIES_LISTENER, metrics->tallies);
  metrics->events = events;
  metrics->has_gc_data = settings->gc_data;
  metrics->has_joined = FALSE;
}

void tm_metrics_update(TmMetrics *metrics)
{
  gint64 now = g_get_monotonic_time();
  if (metrics->has_joined && now < metrics->due)
    return;
  if (tm_events_measure(metrics->events).n_processes > 0) {
    metrics->has_joined = TRUE;
    note_recording(metrics);
  } else if (now < metrics->due) {
    return;
  }
  metrics->due = now + WRITE_PERIOD_US;
  keep_current(metrics);
}

void tm_metrics_end_session(TmMetrics *metrics)
{
  metrics->events = NULL;
  keep_current(metrics);
}
