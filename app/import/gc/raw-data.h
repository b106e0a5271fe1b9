/* Parses GC::Profiler.raw_data as text: JSON, YAML, and Ruby's own notation in both syntaxes.
 *
 * In a log these are seldom documents: lines have prefixes, others come between them, and the
 * ends are missing. So this follows no grammar. It looks for Ruby's keys, reads the value after
 * each, and ends a record where its brace closes or, without braces, where a key comes again. */
#pragma once

#include "import/gc/line-parser.h"

extern const TmLineParser tm_raw_data_parser;
