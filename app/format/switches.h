/* Every on-or-off choice of what to record. A row is
 * X(member, key, default, title, note, option, help):
 *
 *   member        is its field in TmSettings, and in the TmControl that the recorder reads.
 *   key           is its name in the settings file.
 *   title, note   label it on the Record page.
 *   option, help  are the command line's way to reverse the default; NULL for none. */
#pragma once

#define TM_SWITCH_ROWS(X)                                                                          \
  X(gc_data, "gc-data", true, N_("GC data"), N_("Times and heap of every GC."), "no-gc-data",      \
    N_("Do not record GCs"))                                                                       \
  X(allocations, "allocations", false, N_("Allocations"), N_("Objects allocated by each method."), \
    "allocations", N_("Also record objects allocated per method"))                                 \
  X(heap, "heap", false, N_("Heap"), N_("Objects that stay alive, and what holds them."), "heap",  \
    N_("Also record which objects stay alive, and what holds them"))                               \
  X(requests, "requests", true, N_("Requests"),                                                    \
    N_("Web requests, jobs and their queries, by name."), "no-requests",                           \
    N_("Do not look for web requests, jobs and queries"))                                          \
  X(starts_paused, "paused", false, N_("Start paused"), N_("Collect nothing until Resume."), NULL, \
    NULL)

#define TM_SWITCH_MEMBER(member, ...) bool member;
