#include "format/record.h"

#include <string.h>

const char *const TM_CAUSES[TM_N_CAUSES] = {NULL,    "newobj", "malloc",    "method",
                                            "capi",  "stress", "nofree",    "oldgen",
                                            "shady", "force",  "oldmalloc", "other"};

uint8_t *tm_put_number(uint8_t *at, uint64_t number)
{
  for (; number >= 0x80; number >>= 7)
    *at++ = (uint8_t)(number | 0x80);
  *at++ = (uint8_t)number;
  return at;
}

uint8_t *tm_put_text(uint8_t *at, const char *text, size_t length)
{
  at = tm_put_number(at, length);
  memcpy(at, text, length);
  return at + length;
}

TmFields tm_take_text(TmFields *fields)
{
  uint64_t length = tm_take_number(fields);
  const uint8_t *start = fields->at;
  fields->at = length < (uint64_t)(fields->end - start) ? start + length : fields->end;
  return (TmFields){start, fields->at};
}

bool tm_take_record(TmFields *records, TmRecordType *type, TmFields *fields)
{
  if (records->end - records->at < 2)
    return false;
  TmFields rest = {records->at + 1, records->end};
  uint64_t length = tm_take_number(&rest);
  if (rest.at[-1] >= 0x80 || length > (uint64_t)(rest.end - rest.at))
    return false;
  *type = (TmRecordType)records->at[0];
  *fields = (TmFields){rest.at, rest.at + length};
  records->at = fields->end;
  return true;
}
