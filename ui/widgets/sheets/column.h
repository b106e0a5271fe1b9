/* A scrolling column of readable width. In a template, its one <child> is the content. */
#pragma once

#include <adwaita.h>

#define TM_TYPE_COLUMN (tm_column_get_type())
G_DECLARE_FINAL_TYPE(TmColumn, tm_column, TM, COLUMN, AdwBin)
