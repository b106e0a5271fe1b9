#include "launch/chunks/append.h"

#include <string.h>

void tm_append_bytes(GByteArray *fields, TmFields bytes)
{
  g_byte_array_append(fields, bytes.at, (guint)(bytes.end - bytes.at));
}

void tm_append_number(GByteArray *fields, guint64 number)
{
  guint8 bytes[TM_NUMBER_MAX_SIZE];
  tm_append_bytes(fields, (TmFields){bytes, tm_put_number(bytes, number)});
}

void tm_append_text(GByteArray *fields, const char *text)
{
  tm_append_number(fields, strlen(text));
  g_byte_array_append(fields, (const guint8 *)text, (guint)strlen(text));
}

void tm_append_record(GByteArray *records, TmRecordType type, TmFields fields)
{
  g_byte_array_append(records, &(guint8){(guint8)type}, 1);
  tm_append_number(records, (guint64)(fields.end - fields.at));
  tm_append_bytes(records, fields);
}

void tm_append_frame(GByteArray *file, TmFrameType type, const GByteArray *fields)
{
  guint8 header[TM_FRAME_HEADER_SIZE];
  tm_frame_write_header(header, type, fields->data, fields->len);
  g_byte_array_append(file, header, sizeof header);
  g_byte_array_append(file, fields->data, fields->len);
}

void tm_append_problem(GByteArray *file, TmProblem problem, const char *text)
{
  g_autoptr(GByteArray) fields = g_byte_array_new();
  tm_append_number(fields, problem);
  tm_append_text(fields, text);
  tm_append_frame(file, TM_FRAME_PROBLEM, fields);
}
