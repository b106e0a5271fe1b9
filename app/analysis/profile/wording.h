/* A profile in words, for the screen. */
#pragma once

#include "analysis/profile/profile.h"

TmUnit tm_weight_display_unit(TmWeightUnit unit);

/* A time, a number of samples or a size, as people read it. */
char *tm_format_weight(const TmSession *session, double weight);

/* "Selected range: 1.000 s to 2.000 s." */
char *tm_describe_range(const TmSession *session, const TmScope *scope);

typedef char *(*TmValueFormatter)(double value, TmUnit unit);

/* A sentence on the size of the sampling error, by example; NULL if nothing is sampled. */
char *tm_describe_sampling_error(const TmStackView *view, TmValueFormatter format);

/* "Total 300 ms ± 30 ms, self 120 ms ± 21 ms", for a method or one of its lines. */
char *tm_describe_figures(const TmStackView *view, guint32 thread, guint32 method,
                          const TmFigures *figures);

/* The same; NULL unless the row has a known sampling error. */
char *tm_describe_row_errors(const TmProfile *profile, guint32 row);

/* Why a view has no threads. */
const char *tm_describe_emptiness(const TmStackView *view);

/* Sentences on what the figures cover and how to read them. */
char *tm_profile_describe(const TmProfile *profile);
