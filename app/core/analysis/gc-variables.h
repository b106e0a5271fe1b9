/* The RUBY_GC_* variables: which Ruby honours which, and values that suit a run. */
#pragma once

#include "core/analysis/statistics.h"

/* `ruby` is a version such as "3.1.2". TM_UNKNOWN for one that Tidemark has not been tried on. */
TmAnswer tm_ruby_honours(const char *ruby, const char *variable);

/* Each adds "NAME=value" lines for the process, but only those that its Ruby is sure to honour. */

/* A heap that starts at its largest size in the run, or larger if that is needed to hold what is
 * live and `headroom` times as many new objects as came between two collections. */
void tm_suggest_initial_heap(const TmStatistics *statistics, const TmProcessStatistics *process,
                             double headroom, GPtrArray *lines);
void tm_suggest_free_ratios(const TmStatistics *statistics, const TmProcessStatistics *process,
                            GPtrArray *lines);
void tm_suggest_malloc_limits(const TmStatistics *statistics, const TmProcessStatistics *process,
                              GPtrArray *lines);
void tm_suggest_old_object_limit(const TmStatistics *statistics, const TmProcessStatistics *process,
                                 GPtrArray *lines);

/* The lines as a shell takes them. */
char *tm_export_lines(const GPtrArray *lines);
