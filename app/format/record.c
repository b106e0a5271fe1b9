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

bool tm_fields_equal(TmFields a, TmFields b)
{
  size_t length = (size_t)(a.end - a.at);
  return length == (size_t)(b.end - b.at) && (length == 0 || memcmp(a.at, b.at, length) == 0);
}
