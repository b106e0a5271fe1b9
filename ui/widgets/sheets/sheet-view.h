/* Shows a TmSheet. */
#pragma once

#include "analysis/sheet.h"

#include <gtk/gtk.h>

/* Signals: "row-chosen" (double start, double end), for a row that has a link, and "line-chosen"
 * (guint location) for one that names a line. */
#define TM_TYPE_SHEET_VIEW (tm_sheet_view_get_type())
G_DECLARE_FINAL_TYPE(TmSheetView, tm_sheet_view, TM, SHEET_VIEW, GtkBox)

/* Takes over `sheet`, which may be NULL. */
void tm_sheet_view_take(TmSheetView *self, TmSheet *sheet);
const TmSheet *tm_sheet_view_get(TmSheetView *self);

/* Says where links lead, if not to the timeline. `tip` must be static. */
void tm_sheet_view_set_link_tip(TmSheetView *self, const char *tip);

/* A paragraph with a style class, which may be NULL. */
GtkWidget *tm_paragraph_new(const char *text, const char *style);

/* Lines of code with a button that copies them. */
GtkWidget *tm_code_box_new(const char *code);

void tm_box_clear(GtkBox *box);

/* Puts what `print` writes on the widget's clipboard. */
void tm_copy_sheet(GtkWidget *widget, const TmSheet *sheet, void (*print)(const TmSheet *, FILE *));
