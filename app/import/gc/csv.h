/* Parses GC::Profiler.raw_data as CSV. A header that names Ruby's keys starts each table. */
#pragma once

#include "import/gc/line-parser.h"

extern const TmLineParser tm_csv_parser;
