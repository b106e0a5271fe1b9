#include "launch/flight/triggers.h"

#include "core/error.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

const char *const TM_SAVE_METRIC_IDS[TM_N_SAVE_METRICS] = {"latency", "pause", "rss"};

static const char *const *const NAMES[TM_N_SAVE_METRICS] = {
    (const char *const[]){"latency", "request", "requests", "request-latency", "latency-ms", NULL},
    (const char *const[]){"pause", "gc", "gc-pause", "pause-ms", "pause-max", NULL},
    (const char *const[]){"rss", "memory", "mem", "peak-rss", "rss-mb", NULL},
};

typedef struct {
  const char *name;
  double size;
} Unit;

/* The first is that of a bare number. Sizes are decimal, as Tidemark shows them. */
static const Unit TIMES[] = {{"", 1e-3}, {"us", 1e-6}, {"µs", 1e-6}, {"μs", 1e-6}, {"ms", 1e-3},
                             {"s", 1},   {"sec", 1},   {"min", 60},  {NULL}};
static const Unit SIZES[] = {{"", 1e6},      {"b", 1},        {"k", 1e3},     {"kb", 1e3},
                             {"m", 1e6},     {"mb", 1e6},     {"g", 1e9},     {"gb", 1e9},
                             {"ki", 0x1p10}, {"kib", 0x1p10}, {"mi", 0x1p20}, {"mib", 0x1p20},
                             {"gi", 0x1p30}, {"gib", 0x1p30}, {NULL}};

/* NAN unless it is a plain number and one of the units. */
static double read_value(const char *text, const Unit *units)
{
  g_autofree char *digits = g_strndup(text, strspn(text, "0123456789."));
  char *end = NULL;
  double number = g_ascii_strtod(digits, &end);
  const char *unit = text + strlen(digits);
  unit += strspn(unit, " ");
  for (; *digits && !*end && units->name; units++)
    if (g_str_equal(unit, units->name))
      return number * units->size;
  return NAN;
}

gboolean tm_trigger_parse(const char *text, double limits[TM_N_SAVE_METRICS], GError **error)
{
  g_autofree char *shown = g_utf8_make_valid(text, -1);
  g_autofree char *lower = g_strdelimit(g_ascii_strdown(shown, -1), "_", '-');
  g_auto(GStrv) parts = g_strsplit(lower, ":", 2);
  int metric = parts[0] && parts[1] ? 0 : TM_N_SAVE_METRICS;
  while (metric < TM_N_SAVE_METRICS && !g_strv_contains(NAMES[metric], parts[0]))
    metric++;
  if (metric == TM_N_SAVE_METRICS) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("--save-when needs latency, pause or rss and a limit, such as latency:500ms, "
                  "pause:50ms or rss:2GB, not “%s”"),
                shown);
    return FALSE;
  }
  double limit = read_value(g_strstrip(parts[1]), metric == TM_SAVE_ON_RSS ? SIZES : TIMES);
  if (!(limit > 0 && isfinite(limit))) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                metric == TM_SAVE_ON_RSS
                    ? _("The limit in “%s” must be a size above zero, in KB, MB, GB, KiB, MiB or "
                        "GiB. A bare number is in MB.")
                    : _("The limit in “%s” must be a time above zero, in us, ms, s or min. A bare "
                        "number is in ms."),
                shown);
    return FALSE;
  }
  limits[metric] = limits[metric] > 0 ? MIN(limits[metric], limit) : limit;
  return TRUE;
}
