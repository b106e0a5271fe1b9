/* A running Ruby's title, details and state. */
#pragma once

#include "launch/attach/choice.h"

#include <gtk/gtk.h>

#define TM_TYPE_RUBY_SUMMARY (tm_ruby_summary_get_type())
G_DECLARE_FINAL_TYPE(TmRubySummary, tm_ruby_summary, TM, RUBY_SUMMARY, GtkBox)

void tm_ruby_summary_show(TmRubySummary *self, const TmRunningRuby *ruby);

/* Keeps the title, and says that it has ended. */
void tm_ruby_summary_show_ended(TmRubySummary *self);

/* All of it as one text, for searching and for screen readers. */
char *tm_ruby_summary_read(TmRubySummary *self);
