/* The columns of a method table, and the order that their titles choose. */
#pragma once

#include "ui/pages/methods/method-rows.h"

/* Adds one column for each TmMeasure, sorts by the usual one, and lets rows be copied. */
void tm_method_columns_add(GtkColumnView *view, TmMethodRows *rows, TmListKind kind);

/* Hides the columns whose figures the profile lacks. */
void tm_method_columns_fit(GtkColumnView *view, const TmProfile *profile, TmListKind kind);

/* Sets the query's `order` and `reversed`. */
void tm_method_columns_read_order(GtkColumnView *view, TmListQuery *query);

/* As a click on the column's title does. */
void tm_method_columns_sort_by(GtkColumnView *view, TmMeasure measure);

/* Items for `action`, which takes a TmMeasure as an int32: titles cannot be reached by keyboard. */
GMenu *tm_method_columns_new_sort_menu(const char *action);
