/* The table of pages, from which the sidebar, the stack and the pages' shortcuts are made. */
#pragma once

#include "analysis/subject.h"
#include "settings/settings-edit.h"
#include "ui/widgets/workspace.h"

typedef enum {
  TM_SECTION_SETUP,
  TM_SECTION_RESULTS,
} TmSection;

typedef struct {
  const char *id;    /* for "win.page" */
  const char *title; /* untranslated */
  const char *icon;
  TmSection section;
  GtkWidget *(*create)(TmWorkspace *workspace);
  TmSubject needs;
  const char *keys; /* NULL for no shortcut */

  /* For pages that show a session. */
  gboolean follows_range;
  const char *export_format; /* the id of what Export preselects; on methods, the view decides */

  /* For set-up pages. */
  TmSetupPages edits;     /* what "win.reset" resets */
  const char *reset_text; /* untranslated */
  gboolean controls_run;  /* it has the program's status and output */
} TmPage;

/* In the sidebar's order, ending with a NULL id. */
extern const TmPage TM_PAGES[];

/* NULL if there is none. */
const TmPage *tm_page_find(const char *id);

/* The first page on the session's main subject. `session` may be NULL. */
const TmPage *tm_page_for_session(const TmSession *session);

/* The one that `controls_run`. */
const TmPage *tm_page_for_run(void);

const char *tm_page_title(const TmPage *page);
