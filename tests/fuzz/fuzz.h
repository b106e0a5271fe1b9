#pragma once

#include "core/session.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes a reader's result, and aborts unless it is a sound session or else a readable error. */
void check_result(TmSession *session, GError *error);
