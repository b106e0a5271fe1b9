/* Builds the fields and frames of format/record.h and format/frame.h. */
#pragma once

#include "format/frame.h"
#include "format/record.h"

#include <glib.h>

void tm_append_number(GByteArray *fields, guint64 number);
void tm_append_text(GByteArray *fields, const char *text);
void tm_append_bytes(GByteArray *fields, TmFields bytes);
void tm_append_record(GByteArray *records, TmRecordType type, TmFields fields);
void tm_append_frame(GByteArray *file, TmFrameType type, const GByteArray *fields);
void tm_append_problem(GByteArray *file, TmProblem problem, const char *text);

static inline TmFields tm_fields_of(const GByteArray *bytes)
{
  return bytes->len > 0 ? (TmFields){bytes->data, bytes->data + bytes->len} : (TmFields){0};
}
