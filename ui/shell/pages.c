#include "ui/shell/pages.h"

/* The build takes its list of page folders from these lines. */
#include "ui/pages/collections/collections-page.h"
#include "ui/pages/collectors/collectors-page.h"
#include "ui/pages/compare/compare-page.h"
#include "ui/pages/filters/filters-page.h"
#include "ui/pages/findings/findings-page.h"
#include "ui/pages/memory/memory-page.h"
#include "ui/pages/methods/methods-page.h"
#include "ui/pages/record/record-page.h"
#include "ui/pages/requests/requests-page.h"
#include "ui/pages/runs/runs-page.h"
#include "ui/pages/timeline/timeline-page.h"

#include <glib/gi18n.h>

const TmPage TM_PAGES[] = {
    {"record", NC_("page", "Record"), "media-record-symbolic", TM_SECTION_SETUP, tm_record_page_new,
     TM_SUBJECT_NONE, "<Alt>1", .edits = TM_SETUP_RECORD, N_("Collection flags reset"),
     .controls_run = TRUE},
    {"collectors", NC_("page", "Performance Collectors"), "tm-collectors-symbolic",
     TM_SECTION_SETUP, tm_collectors_page_new, TM_SUBJECT_NONE, "<Alt>2",
     .edits = TM_SETUP_COLLECTORS, N_("Collectors reset")},
    {"filters", NC_("page", "Filters"), "tm-filters-symbolic", TM_SECTION_SETUP,
     tm_filters_page_new, TM_SUBJECT_NONE, "<Alt>3", .edits = TM_SETUP_FILTERS,
     N_("Filters reset")},
    {"timeline", NC_("page", "Timeline"), "tm-timeline-symbolic", TM_SECTION_RESULTS,
     tm_timeline_page_new, TM_SUBJECT_GC, "<Alt>4", TRUE, "timeline-png"},
    {"collections", NC_("page", "GCs"), "tm-collections-symbolic", TM_SECTION_RESULTS,
     tm_collections_page_new, TM_SUBJECT_GC, "<Alt>5", TRUE, "raw-csv"},
    {"requests", NC_("page", "Requests"), "tm-requests-symbolic", TM_SECTION_RESULTS,
     tm_requests_page_new, TM_SUBJECT_REQUESTS, "<Alt>0", TRUE},
    {"methods", NC_("page", "Methods"), "tm-methods-symbolic", TM_SECTION_RESULTS,
     tm_methods_page_new, TM_SUBJECT_METHODS, "<Alt>6", TRUE},
    {"memory", NC_("page", "Memory"), "tm-memory-symbolic", TM_SECTION_RESULTS, tm_memory_page_new,
     TM_SUBJECT_MEMORY, "<Control>m", TRUE, "memory-png"},
    {"findings", NC_("page", "Findings"), "tm-findings-symbolic", TM_SECTION_RESULTS,
     tm_findings_page_new, TM_SUBJECT_ANY, "<Alt>7", TRUE, "html"},
    {"compare", NC_("page", "Compare"), "tm-compare-symbolic", TM_SECTION_RESULTS,
     tm_compare_page_new, TM_SUBJECT_NONE, "<Alt>8", TRUE},
    {"runs", NC_("page", "Runs"), "document-open-recent-symbolic", TM_SECTION_RESULTS,
     tm_runs_page_new, TM_SUBJECT_NONE, "<Alt>9"},
    {NULL},
};

const TmPage *tm_page_find(const char *id)
{
  for (const TmPage *page = TM_PAGES; page->id; page++)
    if (g_str_equal(page->id, id))
      return page;
  return NULL;
}

const TmPage *tm_page_for_session(const TmSession *session)
{
  for (const TmPage *page = TM_PAGES; page->id; page++)
    if (page->needs == tm_session_main_subject(session))
      return page;
  g_return_val_if_reached(TM_PAGES);
}

const TmPage *tm_page_for_run(void)
{
  for (const TmPage *page = TM_PAGES; page->id; page++)
    if (page->controls_run)
      return page;
  g_return_val_if_reached(TM_PAGES);
}

const char *tm_page_title(const TmPage *page)
{
  return g_dpgettext2(NULL, "page", page->title);
}
