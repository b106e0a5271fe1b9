/* Each is defined in the file of its name. */
#pragma once

#include "cli/command.h"

TmCommand tm_command_attach;
TmCommand tm_command_chart;
TmCommand tm_command_collectors;
TmCommand tm_command_compare;
TmCommand tm_command_control;
TmCommand tm_command_export;
TmCommand tm_command_filters;
TmCommand tm_command_findings;
TmCommand tm_command_memory;
TmCommand tm_command_record;
TmCommand tm_command_recover;
TmCommand tm_command_report;
TmCommand tm_command_requests;
TmCommand tm_command_stats;
TmCommand tm_command_summary;
TmCommand tm_command_tune;
