/* Shows a method's source, with the time and allocations of each line. */
#pragma once

#include "ui/widgets/workspace.h"

typedef struct {
  TmSession *session;
  guint32 method;       /* must have a file */
  guint32 line;         /* to open at; 0 for the method's hottest */
  const TmScope *scope; /* of the figures; NULL for the workspace's */
  TmStackShape shape;   /* likewise; its focuses must go by key */
} TmSourceTarget;

/* Opens a window above that of `widget`. The figures obey the filters. */
void tm_source_window_present(GtkWidget *widget, TmWorkspace *workspace,
                              const TmSourceTarget *target);
