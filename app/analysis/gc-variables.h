/* The RUBY_GC_* variables: which Ruby honours which, and how it reads them. */
#pragma once

#include "core/session.h"

/* 100 × major + minor, of a version such as "3.1.2"; 0 if Tidemark has not been tried on it. */
int tm_ruby_version(const char *ruby);

/* TM_UNKNOWN for a Ruby that Tidemark has not been tried on. */
TmAnswer tm_ruby_honours(const char *ruby, const char *name);

/* The value that was in force, which is Ruby's default unless the process set one that it accepts.
 * `name` must be one that some Ruby honours. */
double tm_gc_variable(const TmProcess *process, const char *name);
gboolean tm_gc_variable_is_size(const char *name);

/* Whether its Ruby knows the variable, but passes over the value that the process gave it. */
gboolean tm_gc_value_is_refused(const TmProcess *process, const char *name);

/* The most bytes that Ruby lets malloc add between two GCs. */
double tm_gc_malloc_limit(const TmProcess *process);

/* "NAME=value" lines as a shell takes them. */
char *tm_export_lines(const GPtrArray *lines);
