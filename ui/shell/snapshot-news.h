/* Asks the running program for a heap snapshot, and tells in toasts what came of that. */
#pragma once

#include "ui/widgets/workspace.h"

void tm_ask_for_heap_snapshot(TmWorkspace *workspace);
