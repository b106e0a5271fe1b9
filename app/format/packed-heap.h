/* A heap graph as the recorder packs it: the signature, a version, and entries. Numbers and texts
 * are as in records. An entry begins with a number, which is its type or, from TM_PACKED_OBJECT
 * on, the head of the next object. Objects count from 1, links from 1 and classes from 0.
 *
 * A reference is 1 + 2 * link if it leads to the lowest object that no such reference has led to
 * yet, as it does when a breadth-first walk finds one. Otherwise it is one more, then the object.
 */
#pragma once

#include "format/heap-links.h"

#define TM_PACKED_SIGNATURE "TMHG"

/* Names are in UTF-8, which lacks this byte. Where one has it twice, the name of an encoding lies
 * between, and the rest is in that. */
#define TM_PACKED_ENCODING_MARK "\xff"

enum {
  TM_PACKED_SIGNATURE_SIZE = sizeof TM_PACKED_SIGNATURE - 1,
  TM_PACKED_VERSION = 1,
};

typedef enum {
  TM_PACKED_END,     /* objects, without the root */
  TM_PACKED_CLASS,   /* is internal, name, own name or an empty text; before its first object */
  TM_PACKED_LINK,    /* kind, name or an empty text; anywhere */
  TM_PACKED_ROOT,    /* one reference of the root's */
  TM_PACKED_SAMPLED, /* object, id */
  /* Plus class << TM_PACKED_CLASS_SHIFT, plus the flags. Then bytes, then references and a 0,
   * each unless a flag says that they are written as for the last object of the class. */
  TM_PACKED_OBJECT = 8,
} TmPackedEntry;

enum {
  TM_PACKED_SAME_BYTES = 1,
  TM_PACKED_SAME_REFERENCES = 2,
  TM_PACKED_CLASS_SHIFT = 2,

  /* The longest references, in bytes with their 0, that an object may repeat. This keeps a graph
   * in proportion to its packed size. */
  TM_PACKED_REPEAT_MAX = 24,
};
