/* What each object of a heap dump is. Its class may come later in the dump, or never. */
#pragma once

#include "core/heap-graph.h"
#include "import/heap/address-index.h"
#include "import/heap/dump-scanner.h"

typedef struct TmDumpClasses TmDumpClasses;

/* Adds rows to `graph->classes`. Both arguments are borrowed. */
TmDumpClasses *tm_dump_classes_new(TmHeapGraph *graph, const TmDumpNames *names);
void tm_dump_classes_free(TmDumpClasses *classes);

/* The row for the entry, going by its own line. */
guint32 tm_dump_classes_note(TmDumpClasses *classes, const TmDumpEntry *entry);

/* Once the dump has been read. */
void tm_dump_classes_link(TmDumpClasses *classes, const TmAddressIndex *index);

/* The final row for one that tm_dump_classes_note() gave. `class_object` may be TM_NONE. */
guint32 tm_dump_classes_settle(TmDumpClasses *classes, guint32 noted, guint32 class_object);

/* Whether objects with that noted row are Arrays or Hashes. */
gboolean tm_dump_classes_have_elements(const TmDumpClasses *classes, guint32 noted);
