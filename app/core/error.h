#pragma once

#include <glib.h>

/* Messages are translated, name the cause, and are fit to show as they are. */
#define TM_ERROR (tm_error_quark())

typedef enum {
  TM_ERROR_USAGE,       /* a bad option or value */
  TM_ERROR_BAD_INPUT,   /* damaged or not recognised */
  TM_ERROR_TOO_NEW,     /* written by a later Tidemark */
  TM_ERROR_LIMIT,       /* past a documented limit */
  TM_ERROR_UNAVAILABLE, /* the session lacks what was asked for */
  TM_ERROR_LAUNCH,      /* the program could not be started or recorded */
} TmError;

GQuark tm_error_quark(void);
