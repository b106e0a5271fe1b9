/* Reads the entries of a heap dump, one a line, through a small window whatever their length.
 *
 * A JSON parser cannot: Ruby writes paths and names without escaping them, and 3.1 puts stray
 * memory, quotes and all, into a method's name that is not ASCII. */
#pragma once

#include "import/decode/input.h"
#include "import/heap/dump-names.h"

#include <stdbool.h>

/* A list of addresses that grows. Its owner frees `items`. */
typedef struct {
  guint64 *items;
  gsize length, capacity;
} TmAddresses;

static inline void tm_addresses_add(TmAddresses *list, guint64 address)
{
  if (G_UNLIKELY(list->length == list->capacity)) {
    list->capacity = 2 * list->capacity + 64;
    list->items = g_renew(guint64, list->items, list->capacity);
  }
  list->items[list->length++] = address;
}

typedef struct {
  guint64 address, class_address, superclass; /* 0 for none */
  guint64 bytes;
  /* In TmDumpNames, or TM_NONE. `detail` is the sort of root, of internal object or of C data. */
  guint32 type, detail, name, real_class_name, file;
  guint32 line;
  guint32 generation; /* or TM_NONE */
  bool has_bytes, is_singleton;
} TmDumpEntry;

typedef enum {
  TM_SCAN_ENTRY,
  TM_SCAN_DAMAGED,
  TM_SCAN_OTHER_TEXT, /* one line of it */
  TM_SCAN_CUT,        /* the input ends within an entry */
  TM_SCAN_END,
  TM_SCAN_FAILED, /* with an error */
} TmScanResult;

/* Appends the entry's references to `references`; those of any other result are to be dropped. */
TmScanResult tm_dump_scan(TmInput *input, TmDumpNames *names, TmDumpEntry *entry,
                          TmAddresses *references, GError **error);
