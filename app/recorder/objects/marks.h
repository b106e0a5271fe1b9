/* Ruby's mark bits. From the end of a GC's marking until its sweep begins, they tell exactly which
 * objects that sweep will free. */
#pragma once

#include "recorder/base/vm.h"

typedef enum {
  TM_MARK_NONE,
  TM_MARK_SET,
  TM_MARK_OLD, /* set, and stays so until the next major GC. Never told before Ruby 3.4 */
} TmMark;

/* At load time. False if this Ruby's cannot be read. */
bool tm_marks_init(void);

TmMark tm_mark_of(VALUE object);

/* The GCs that have finished marking, and the major ones that have begun to. */
size_t tm_marks_count_markings(void);
size_t tm_marks_count_majors(void);
