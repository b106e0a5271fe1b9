/* Learns when methods and classes appear or change, through Ruby's callbacks for that. Most do
 * nothing by default, and are replaced. Where the program has its own, which may never pass the
 * news on, that is hooked. */
#pragma once

#include "recorder/base/threads.h"

void tm_definitions_start(void);
void tm_definitions_stop(void);

/* A hooked method is being entered, which may be a callback of the program's. */
void tm_definitions_note_call(const TmRubyThread *thread, const TmEvent *event, ID name);

/* Keeps the empty callbacks out of profiles, which then look the same with and without them
 * replaced. */
void tm_definitions_hide_callbacks(void);
