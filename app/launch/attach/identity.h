/* Tells Rubies from other processes by what they have mapped, since servers change their titles. */
#pragma once

#include "launch/proc/process.h"

/* The start of libruby, or of a program that has Ruby linked in. NULL if it is no Ruby. */
const TmMapping *tm_ruby_mapping(GPid pid, const GArray *mappings);

/* Without `mappings`, which other users' processes keep to themselves, it goes by the name. */
gboolean tm_is_ruby(GPid pid, const GArray *mappings);

/* "3.4.8" from the library's name, or NULL. */
char *tm_ruby_version_in_name(const TmMapping *ruby);

/* Why that Ruby cannot be recorded, or NULL. */
char *tm_ruby_version_obstacle(GPid pid, const char *engine, const char *version);
