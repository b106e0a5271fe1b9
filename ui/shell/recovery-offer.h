#pragma once

#include "ui/shell/window.h"

/* Asks, one after another, about recordings that an earlier Tidemark left behind. */
void tm_offer_recovery(TmWindow *window);

/* For a window that was started to show something else: a toast that leads to "app.recover". */
void tm_mention_recovery(TmWindow *window);
