/* Shared by window.c, window-actions.c, window-runs.c and window-view.c. */
#pragma once

#include "ui/shell/banner.h"
#include "ui/shell/pages.h"
#include "ui/shell/record-controls.h"
#include "ui/shell/session/document.h"
#include "ui/shell/window.h"

struct _TmWindow {
  AdwApplicationWindow parent_instance;
  TmWorkspace *workspace;
  TmDocument *document;
  TmRunner *runner; /* the workspace's */
  GSettings *state; /* may be NULL */
  const TmPage *page;
  gboolean notes_dismissed;
  gboolean busy_elsewhere; /* the user has changed the page or a setting since the run began */
  AdwToast *run_toast;     /* about the latest run, while it shows */
  AdwToast *brief_toast;   /* the latest that goes by itself, until it has gone */
  gboolean closing;        /* as soon as the program has ended and its session has loaded */

  GtkWidget *header;
  AdwFlap *flap;
  AdwBin *range;
  TmRecordControls *record_controls;
  GtkListBox *sidebar;
  AdwWindowTitle *title;
  GtkWidget *recent_button, *save_button;
  GMenu *recent_menu;
  TmJob *job;
  TmBanner *settings_banner, *setup_banner, *notes_banner;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  AdwStatusPage *no_data;
};

void tm_window_add_actions(TmWindow *self);
void tm_window_update_actions(TmWindow *self);

/* Says how each run ended, and holds the history within its budget. */
void tm_window_follow_runs(TmWindow *self);
/* Whether a run that has just ended should leave the page as it is. */
gboolean tm_window_stays_after_run(TmWindow *self);

/* Brings the visible page, titles, banners and actions into line with the state. */
void tm_window_update_view(TmWindow *self);
void tm_window_update_no_data_page(TmWindow *self);
