#pragma once

#include "ui/window.h"

/* Asks, one after another, about recordings that an earlier Tidemark left behind. */
void tm_offer_recovery(TmWindow *window);
