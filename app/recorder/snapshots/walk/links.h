/* Numbers the ways in which objects are held, and packs their names once the walk is over. */
#pragma once

#include "format/heap-links.h"
#include "recorder/base/ruby-api.h"

enum {
  TM_PLAIN_LINK,
  TM_CLASS_LINK,
  TM_ELEMENT_LINK,
  TM_KEY_LINK,
};

void tm_links_start(void);

uint32_t tm_link_named(TmHeapLinkKind kind, VALUE symbol);

/* `text` must last. */
uint32_t tm_link_with_text(TmHeapLinkKind kind, const char *text);

/* A name that may have been made from the program's data is packed only if its code has it too.
 * These say what the code has: the words of a body, and a constant's value. */
void tm_links_note_code(VALUE code);
void tm_links_note_constant(VALUE value);

void tm_links_pack(void);
