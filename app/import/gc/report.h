/* Parses the text of GC::Profiler.report, from CRuby and from JRuby. Rows are found by their
 * shape, so that prefixes, missing titles and lost line ends do no harm. */
#pragma once

#include "import/gc/line-parser.h"

extern const TmLineParser tm_report_parser;
extern const TmLineParser tm_jruby_report_parser;
