/* From Ruby 3.4, the list of roots that Ruby gives leaves out finalizers, which hold objects too.
 */
#pragma once

#include "recorder/base/ruby-api.h"

/* Visits each object's list of finalizers. Does nothing where Ruby lists them itself. */
void tm_each_unlisted_finalizer(void (*visit)(VALUE finalizers));
