/* What the set-up pages hold. A session keeps the copy that it started with. */
#pragma once

#include "format/switches.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
  TM_MODE_GC,
  TM_MODE_SAMPLE,
  TM_MODE_TRACE,
} TmMode;

typedef enum {
  TM_STATUS_COLLECT,
  TM_STATUS_DONT_COLLECT,
} TmStatus;

typedef struct {
  char *name; /* as typed; an invalid one has no effect */
  TmStatus status;
  gboolean enabled;
  guint id; /* tells this row from others through copies and edits; not saved */
} TmCollector;

/* The set that the settings begin with. Its name is the same in every language. */
#define TM_DEFAULT_SET "Default"

enum {
  TM_MAX_SETS = 100,
  TM_MAX_SET_NAME = 60, /* characters */
};

typedef struct {
  char *name; /* no other set has it, in any letter case */
  gboolean initially_on;
  GArray *collectors; /* TmCollector */
  guint id;           /* as a collector's */
} TmCollectorSet;

typedef enum {
  TM_FILTER_METHOD, /* named as a collector is */
  TM_FILTER_CLASS,
  TM_FILTER_FILE,
  TM_FILTER_GEM,
} TmFilterKind;

typedef struct {
  char *pattern;
  TmFilterKind kind;
  gboolean enabled;
  guint id; /* as a collector's */
} TmFilter;

#define TM_MIN_INTERVAL_US 100
#define TM_MAX_INTERVAL_US 1000000

typedef struct {
  /* The set of collectors that is in use. */
  char *set_name;
  gboolean initially_on;
  GArray *collectors; /* TmCollector; of several that match, the last wins */
  guint set_id;
  GArray *other_sets; /* TmCollectorSet, in no order; a session keeps none */

  TmMode mode;
  TM_SWITCH_ROWS(TM_SWITCH_MEMBER)
  guint interval_us;

  GArray *filters;         /* TmFilter */
  gboolean hide_libraries; /* the standard library and gems */
} TmSettings;

/* A row of format/switches.h. Its texts are untranslated. */
typedef struct {
  gsize offset;
  const char *key;
  bool by_default;
  const char *title, *note, *option, *help;
} TmSwitch;

#define TM_NUMBER_SWITCH(member, ...) TM_SWITCH_##member,
enum {
  TM_SWITCH_ROWS(TM_NUMBER_SWITCH) TM_N_SWITCHES
};
extern const TmSwitch TM_SWITCHES[TM_N_SWITCHES];

/* The field itself, to read or to set. */
#define TM_SWITCH(settings, index) G_STRUCT_MEMBER(bool, settings, TM_SWITCHES[index].offset)

TmSettings *tm_settings_new(void);
TmSettings *tm_settings_copy(const TmSettings *settings);
void tm_settings_free(TmSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSettings, tm_settings_free)

void tm_settings_add_collector(TmSettings *settings, const char *name, TmStatus status,
                               gboolean enabled);
void tm_settings_add_filter(TmSettings *settings, const char *pattern, TmFilterKind kind,
                            gboolean enabled);

/* An id that no row or set has yet. */
guint tm_settings_new_id(void);

TmCollectorSet tm_collector_set_new(const char *name);
TmCollectorSet tm_collector_set_copy(TmCollectorSet set);
void tm_collector_set_clear(TmCollectorSet *set);
void tm_collector_set_add(TmCollectorSet *set, const char *name, TmStatus status, gboolean enabled);

/* Sets are numbered from 0, which is the one in use. What these return is borrowed. */
guint tm_settings_count_sets(const TmSettings *settings);
TmCollectorSet tm_settings_get_set(const TmSettings *settings, guint index);
/* Takes over `set`, and hands over the one that was there. */
TmCollectorSet tm_settings_swap_set(TmSettings *settings, guint index, TmCollectorSet set);
/* In any letter case; -1 if there is none. */
int tm_settings_find_set(const TmSettings *settings, const char *name);

/* Why no set can have this name, as a translated sentence; or NULL. */
const char *tm_set_name_fault(const char *name);
/* What the window calls a set: TM_DEFAULT_SET is translated. */
const char *tm_set_label(const char *name);

/* The words used in files and on the command line, indexed by their enums and NULL-ended. */
extern const char *const TM_MODE_IDS[];
extern const char *const TM_STATUS_IDS[];
extern const char *const TM_FILTER_KIND_IDS[];

/* The index of `id` in such a list, or -1. */
int tm_find_id(const char *const *ids, const char *id);

static inline TmCollector *tm_settings_collector(const TmSettings *settings, guint index)
{
  return &g_array_index(settings->collectors, TmCollector, index);
}

static inline TmFilter *tm_settings_filter(const TmSettings *settings, guint index)
{
  return &g_array_index(settings->filters, TmFilter, index);
}
