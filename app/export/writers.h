/* Each format's writer. To add a format, define one and list it in export.c. */
#pragma once

#include "export/export.h"

TmWriter tm_write_flat_report;
TmWriter tm_write_graph_report;
TmWriter tm_write_html_report;
TmWriter tm_write_json_report;

TmWriter tm_write_raw_json;
TmWriter tm_write_raw_csv;
TmWriter tm_write_folded;
TmWriter tm_write_speedscope;
TmWriter tm_write_firefox;
TmWriter tm_write_chrome;
TmWriter tm_write_callgrind;
TmWriter tm_write_pprof;
