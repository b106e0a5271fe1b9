/* Collectors that name a label. One opens a region when a web request or job gets its label, and
 * that region lasts until the request ends or gets another. */
#pragma once

#include "recorder/base/open-requests.h"

/* These need the lock, and `request` is one of `fiber`'s. The first is for a new label. */
void tm_label_collectors_apply(TmFiber *fiber, TmOpenRequest *request);
void tm_label_collectors_end(TmFiber *fiber, TmOpenRequest *request, uint8_t flags);
