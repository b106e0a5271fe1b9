/* Makes JSON of what JRuby prints: it writes thread names unescaped, and method names with
 * Ruby's escapes. */
#pragma once

#include <glib.h>

GString *tm_jruby_repair(const char *text);
