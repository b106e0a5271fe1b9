/* Shared by window.c, window-actions.c and window-view.c. */
#pragma once

#include "ui/shell/banner.h"
#include "ui/shell/pages.h"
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
  gboolean closing; /* as soon as the program has ended and its session has loaded */

  GtkWidget *header, *sidebar_pane;
  GtkListBox *sidebar;
  AdwWindowTitle *title;
  GtkWidget *recent_button, *recording_controls, *pause_button, *save_button;
  GMenu *recent_menu;
  TmJob *job;
  TmBanner *settings_banner, *setup_banner, *notes_banner;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  AdwStatusPage *no_data;
};

void tm_window_add_actions(TmWindow *self);
void tm_window_update_actions(TmWindow *self);

/* Brings the visible page, titles, banners and actions into line with the state. */
void tm_window_update_view(TmWindow *self);
void tm_window_update_no_data_page(TmWindow *self);
