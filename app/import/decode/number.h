/* Numbers in text, whatever the locale. */
#pragma once

#include <glib.h>

/* Reads a finite decimal number, such as "-12" or "1.3e-05", from text that ends with a NUL.
 * Returns what follows it, or NULL if there is none. */
const char *tm_read_number(const char *text, double *value);
