/* The threads, methods, nodes and texts that one process image has numbered. The first time that a
 * chunk mentions one from an earlier chunk, its record is written again. */
#pragma once

#include "launch/chunks/append.h"

typedef struct TmDefinitions TmDefinitions;

/* What is due is appended to `due`, which is borrowed, as a DEFINITIONS frame holds it. */
TmDefinitions *tm_definitions_new(GByteArray *due);
void tm_definitions_free(TmDefinitions *definitions);

void tm_definitions_begin_chunk(TmDefinitions *definitions);

/* Ignores records that define nothing. */
void tm_definitions_note(TmDefinitions *definitions, TmRecordType type, TmFields fields);

void tm_definitions_mention_thread(TmDefinitions *definitions, guint64 number);
void tm_definitions_mention_text(TmDefinitions *definitions, guint64 number);
void tm_definitions_mention_node(TmDefinitions *definitions, guint64 number);

/* Sets the counts of threads, methods and nodes. */
void tm_definitions_count(const TmDefinitions *definitions, TmImageCounts *counts);
