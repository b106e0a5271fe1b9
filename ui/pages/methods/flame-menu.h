/* The method menu of a flame graph's frames. */
#pragma once

#include "ui/widgets/flame/flame-view.h"
#include "ui/widgets/workspace.h"

void tm_flame_menu_attach(TmFlameView *view, TmWorkspace *workspace);
