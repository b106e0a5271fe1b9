/* A verdict or a finding, with buttons that lead to its evidence. They activate "findings.view"
 * with a view's name, "findings.requests" with a label, and "findings.timeline" with a start and an
 * end. */
#pragma once

#include "analysis/findings/analysis.h"

#include <gtk/gtk.h>

#define TM_TYPE_FINDING_CARD (tm_finding_card_get_type())
G_DECLARE_FINAL_TYPE(TmFindingCard, tm_finding_card, TM, FINDING_CARD, GtkBox)

GtkWidget *tm_finding_card_new(const TmFinding *finding);
GtkWidget *tm_finding_card_new_for_verdict(const TmVerdict *verdict, gboolean is_main);
GtkWidget *tm_finding_card_new_for_no_findings(const TmAnalysis *analysis);
