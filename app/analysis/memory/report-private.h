/* The steps that make a TmMemoryReport, in their order. */
#pragma once

#include "analysis/memory/report.h"

enum {
  TM_MEMORY_MAX_ROWS = 200
};

/* Of the growth, or of the first holder's. What has less is not named as the cause. */
#define TM_NOTABLE_PART 0.2

static inline const char *tm_memory_file_of(const TmSession *session, guint32 location)
{
  return tm_session_method(session, tm_session_location(session, location)->method)->file;
}

/* As tm_memory_scope_for() gives it for growth. */
TmScope tm_memory_report_growth_scope(const TmMemoryReport *report);

/* These fail only when cancelled. */
gboolean tm_memory_list_sampled_sites(TmMemoryReport *report, TmProgress *progress, GError **error);
gboolean tm_memory_list_holders(TmMemoryReport *report, TmHeapPair *known, TmProgress *progress,
                                GError **error);

/* Sets `title`, `text` and `advice`, and adds to `notes`. */
void tm_memory_word_verdict(TmMemoryReport *report);

/* Whom the verdict names. Each may be NULL, and belongs to the report. */
typedef struct {
  const TmMemorySite *site;
  const TmHolder *holder;
  const char *class_name;
} TmCulprit;

TmCulprit tm_memory_find_culprit(const TmMemoryReport *report);

/* "Strings from cache.rb:12, held by Cache::STORE", or as much as is known; NULL if nothing is. */
char *tm_name_culprit(const TmMemoryReport *report, const TmCulprit *culprit);

/* "file:line", without folders; NULL where there is none. */
char *tm_name_file_line(const char *file, guint32 line);
char *tm_name_location(const TmSession *session, guint32 location);

/* Whether growth is worth a row, beside the first row's. Ruby's own caches take more. */
gboolean tm_memory_is_notable(double bytes, double first, gboolean is_internal);

/* The part of its holder's growth that its line made, in any class; NAN if unknown. */
double tm_culprit_line_share(const TmCulprit *culprit);

/* Whether the culprit's line is unlikely to be where its holder is added to. */
gboolean tm_culprit_is_indirect(const TmCulprit *culprit);

/* Its objects alone, as "Strings". It must have a site or a holder. */
char *tm_name_objects(const TmMemoryReport *report, const TmCulprit *culprit);
gboolean tm_culprit_has_stacks(const TmCulprit *culprit); /* they are threads or fibers */
gboolean tm_culprit_is_live_threads(const TmCulprit *culprit);

void tm_memory_site_clear(TmMemorySite *site);
void tm_memory_holder_clear(TmMemoryHolder *holder);
