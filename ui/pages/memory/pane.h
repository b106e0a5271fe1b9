/* A place for results, which says instead why there are none, and has the bar of their job. */
#pragma once

#include "ui/widgets/query.h"

/* In a template, its one <child> is the content. */
#define TM_TYPE_PANE (tm_pane_get_type())
G_DECLARE_FINAL_TYPE(TmPane, tm_pane, TM, PANE, AdwBin)

/* As tm_query_attach(), with this pane's bar and its Analyse Again. */
TmQuery *tm_pane_attach_query(TmPane *self, GtkWidget *widget, TmWorkspace *workspace,
                              const TmQuerySteps *steps);

/* Shows the message, or with NULL the content. */
void tm_pane_say(TmPane *self, const char *message);

/* Likewise, and offers to analyse again after Cancel. */
void tm_pane_show_error(TmPane *self, const GError *error);

/* For a label that may be cut short: its tooltip has the whole text. */
void tm_set_caption(GtkLabel *label, const char *text);
