/* Finds the methods that Ruby source defines with "def", by reading it. Nothing is run. */
#pragma once

#include <glib.h>

/* Names as a collector would have them, such as "Shop::Cart#total". A method whose class only
 * running the code would tell, as in most blocks, is left out. */
GPtrArray *tm_ruby_find_methods(const char *source);
