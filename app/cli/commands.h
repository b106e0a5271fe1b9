/* Each is defined in the file of its name. */
#pragma once

#include "cli/command.h"

__attribute__((weak)) TmCommand tm_command_chart;
__attribute__((weak)) TmCommand tm_command_collectors;
__attribute__((weak)) TmCommand tm_command_compare;
__attribute__((weak)) TmCommand tm_command_export;
__attribute__((weak)) TmCommand tm_command_filters;
__attribute__((weak)) TmCommand tm_command_findings;
__attribute__((weak)) TmCommand tm_command_record;
__attribute__((weak)) TmCommand tm_command_recover;
__attribute__((weak)) TmCommand tm_command_report;
__attribute__((weak)) TmCommand tm_command_stats;
__attribute__((weak)) TmCommand tm_command_summary;
__attribute__((weak)) TmCommand tm_command_tune;
