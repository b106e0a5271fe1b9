/* Threads' states from the markers in Vernier's profiles. */
#pragma once

#include "core/session.h"
#include "import/decode/value.h"

/* In ms, on Vernier's clock. */
typedef struct {
  double origin;
  double end; /* of the thread, or failing that of the profile */
} TmVernierTimes;

/* Returns an array for the two functions below. */
GArray *tm_vernier_stays_new(void);

/* Keeps the markers of one thread's table that tell its state. */
void tm_vernier_stays_add(GArray *stays, guint32 thread, const TmValue *table,
                          const TmValue *strings, TmVernierTimes times);

/* Call once the session has its GCs, whose stalls are cut out of running and waiting for the GVL.
 */
void tm_vernier_add_states(TmSession *session, const GArray *stays);

/* The state of a sample in the category of that name, which may be NULL. */
TmThreadState tm_vernier_category_state(const char *category);
