/* Requests by their ids, which samples and queries name them by. */
#pragma once

#include "core/session.h"

/* The length of an array that has a place for every id, and for 0. */
guint32 tm_count_request_ids(const TmSession *session);

/* Whether `id` is `outer`, or a request inside it. */
gboolean tm_request_lies_in(const TmSession *session, guint32 id, guint32 outer);
