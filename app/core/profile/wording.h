/* A profile in words, for the screen. */
#pragma once

#include "core/profile/profile.h"

/* A time or a number of samples, as people read it. */
char *tm_format_weight(const TmSession *session, double weight);

/* "Selected range: 1.000 s to 2.000 s." */
char *tm_describe_range(const TmSession *session, const TmScope *scope);

/* Sentences on what the figures cover and how to read them. */
char *tm_profile_describe(const TmProfile *profile);
