#include "analysis/gc-variables.h"

#include <string.h>

#define MIB (1024.0 * 1024.0)

/* The table comes from these Rubies' source, and from running each with -w. */
#define OLDEST 301
#define NEWEST 400

typedef enum {
  SIZE,   /* an integer as in C, above zero, which k, m or g may follow */
  FACTOR, /* above one */
  RATIO,  /* zero or more */
  MIN_RATIO,
  MAX_RATIO,
  GOAL_RATIO,
  TEXT,
} Kind;

typedef struct {
  const char *name;
  int first, last;
  Kind kind;
  double standard;
} Variable;

static const Variable VARIABLES[] = {
    {"RUBY_GC_HEAP_INIT_SLOTS", OLDEST, 302, SIZE, 10000},
    {"RUBY_GC_HEAP_0_INIT_SLOTS", 303, NEWEST, SIZE, 10000},
    {"RUBY_GC_HEAP_1_INIT_SLOTS", 303, NEWEST, SIZE, 10000},
    {"RUBY_GC_HEAP_2_INIT_SLOTS", 303, NEWEST, SIZE, 10000},
    {"RUBY_GC_HEAP_3_INIT_SLOTS", 303, NEWEST, SIZE, 10000},
    {"RUBY_GC_HEAP_4_INIT_SLOTS", 303, NEWEST, SIZE, 10000},
    {"RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO", 303, NEWEST, RATIO, 0.01},
    {"RUBY_GC_HEAP_FREE_SLOTS", OLDEST, NEWEST, SIZE, 4096},
    {"RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO", OLDEST, NEWEST, MIN_RATIO, 0.2},
    {"RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO", OLDEST, NEWEST, GOAL_RATIO, 0.4},
    {"RUBY_GC_HEAP_FREE_SLOTS_MAX_RATIO", OLDEST, NEWEST, MAX_RATIO, 0.65},
    {"RUBY_GC_HEAP_GROWTH_FACTOR", OLDEST, NEWEST, FACTOR, 1.8},
    {"RUBY_GC_HEAP_GROWTH_MAX_SLOTS", OLDEST, NEWEST, SIZE, 0},
    {"RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR", OLDEST, NEWEST, RATIO, 2},
    {"RUBY_GC_MALLOC_LIMIT", OLDEST, NEWEST, SIZE, 16 * MIB},
    {"RUBY_GC_MALLOC_LIMIT_MAX", OLDEST, NEWEST, SIZE, 32 * MIB},
    {"RUBY_GC_MALLOC_LIMIT_GROWTH_FACTOR", OLDEST, NEWEST, FACTOR, 1.4},
    {"RUBY_GC_OLDMALLOC_LIMIT", OLDEST, NEWEST, SIZE, 16 * MIB},
    {"RUBY_GC_OLDMALLOC_LIMIT_MAX", OLDEST, NEWEST, SIZE, 128 * MIB},
    {"RUBY_GC_OLDMALLOC_LIMIT_GROWTH_FACTOR", OLDEST, NEWEST, FACTOR, 1.2},
    {"RUBY_GC_LIBRARY", 304, NEWEST, TEXT, NAN},
};

int tm_ruby_version(const char *ruby)
{
  char *end = NULL;
  guint64 major = ruby ? g_ascii_strtoull(ruby, &end, 10) : 0;
  guint64 minor = end && *end == '.' ? g_ascii_strtoull(end + 1, NULL, 10) : 0;
  int version = major < 100 && minor < 100 ? (int)(major * 100 + minor) : 0;
  return version >= OLDEST && version <= NEWEST ? version : 0;
}

static const Variable *find_variable(const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(VARIABLES); i++)
    if (g_str_equal(name, VARIABLES[i].name))
      return &VARIABLES[i];
  return NULL;
}

TmAnswer tm_ruby_honours(const char *ruby, const char *name)
{
  int version = tm_ruby_version(ruby);
  const Variable *variable = find_variable(name);
  if (version == 0)
    return TM_UNKNOWN;
  return variable && version >= variable->first && version <= variable->last ? TM_YES : TM_NO;
}

static double parse_size(const char *text)
{
  static const char UNITS[] = "kmg";
  char *end = NULL;
  double size = (double)g_ascii_strtoll(text, &end, 0);
  const char *unit = *end ? strchr(UNITS, g_ascii_tolower(*end)) : NULL;
  if (unit) {
    size *= pow(1024, (double)(unit - UNITS + 1));
    end++;
  }
  end += strspn(end, " \t\n\v\f\r");
  gboolean overflows = unit && size >= (double)G_MAXINT64;
  return *end == '\0' && size > 0 && !overflows ? size : NAN;
}

static gboolean is_in_bounds(const TmProcess *process, Kind kind, double value)
{
  if (kind == FACTOR)
    return value > 1;
  if (kind == RATIO)
    return value >= 0;
  if (kind == MIN_RATIO)
    return value > 0 && value <= 1;
  gboolean above_min = value > tm_gc_variable(process, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO");
  if (kind == MAX_RATIO)
    return above_min && value <= 1;
  return value == 0 ||
         (above_min && value <= tm_gc_variable(process, "RUBY_GC_HEAP_FREE_SLOTS_MAX_RATIO"));
}

static const char *text_of(const TmProcess *process, const char *name)
{
  const char *text = process->tuning ? g_environ_getenv(process->tuning, name) : NULL;
  return text && *text ? text : NULL;
}

/* NAN for a value that Ruby refuses. */
static double parse(const TmProcess *process, const Variable *variable, const char *text)
{
  if (variable->kind == SIZE)
    return parse_size(text);
  char *end = NULL;
  double value = g_ascii_strtod(text, &end);
  return *end == '\0' && is_in_bounds(process, variable->kind, value) ? value : NAN;
}

double tm_gc_variable(const TmProcess *process, const char *name)
{
  const Variable *variable = find_variable(name);
  const char *text = text_of(process, name);
  double value =
      text && tm_ruby_honours(process->ruby, name) == TM_YES ? parse(process, variable, text) : NAN;
  return isnan(value) ? variable->standard : value;
}

gboolean tm_gc_value_is_refused(const TmProcess *process, const char *name)
{
  const char *text = text_of(process, name);
  if (!text || tm_ruby_honours(process->ruby, name) != TM_YES)
    return FALSE;
  const Variable *variable = find_variable(name);
  return variable->kind != TEXT && isnan(parse(process, variable, text));
}

gboolean tm_gc_variable_is_size(const char *name)
{
  return find_variable(name)->kind == SIZE;
}

double tm_gc_malloc_limit(const TmProcess *process)
{
  return fmax(tm_gc_variable(process, "RUBY_GC_MALLOC_LIMIT"),
              tm_gc_variable(process, "RUBY_GC_MALLOC_LIMIT_MAX"));
}

char *tm_export_lines(const GPtrArray *lines)
{
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf(text, "%sexport %s", i ? "\n" : "", (const char *)lines->pdata[i]);
  return g_string_free(text, FALSE);
}
