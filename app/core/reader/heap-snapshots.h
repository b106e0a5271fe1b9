/* Puts heap snapshots together. A process records that it began one, and the launcher adds what its
 * child wrote; either can come first. Private to the session reader. */
#pragma once

#include "core/reader/image.h"

typedef struct TmArrivals TmArrivals;

TmArrivals *tm_arrivals_new(void);
void tm_arrivals_free(TmArrivals *arrivals);

/* The frames come from this file, so snapshots can be left there. Otherwise they are copied. */
void tm_arrivals_set_file(TmArrivals *arrivals, int fd);

/* `offset` is the frame's, in the file. */
void tm_arrivals_take_piece(TmArrivals *arrivals, TmFields payload, goffset offset);
void tm_arrivals_take_end(TmArrivals *arrivals, TmFields payload, GPtrArray *images);

/* Adds those to the session that have become whole. */
void tm_arrivals_match(TmArrivals *arrivals, GPtrArray *images);

void tm_arrivals_warn(const TmArrivals *arrivals, TmSession *session, GPtrArray *images);
