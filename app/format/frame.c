#include "format/frame.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

enum {
  CHECKED_HEADER_SIZE = 8
};

static uint64_t load_u64(const uint8_t *bytes)
{
  uint64_t value;
  memcpy(&value, bytes, sizeof value);
  return le64toh(value);
}

/* In the file's byte order. */
static uint32_t checksum(const uint8_t *header, const uint8_t *payload)
{
  uint32_t crc = crc32(0, header, CHECKED_HEADER_SIZE);
  uint32_t length = tm_frame_read_header(header).length;
  /* zlib starts afresh on NULL, which an empty payload may be. */
  return htole32(length > 0 ? crc32(crc, payload, length) : crc);
}

void tm_frame_write_header(uint8_t *header, TmFrameType type, const uint8_t *payload,
                           uint32_t length)
{
  uint64_t fields = htole64(length | (uint64_t)type << 32 | (uint64_t)TM_FORMAT_VERSION << 48);
  memcpy(header, &fields, sizeof fields);
  uint32_t crc = checksum(header, payload);
  memcpy(header + CHECKED_HEADER_SIZE, &crc, sizeof crc);
}

TmFrameHeader tm_frame_read_header(const uint8_t *header)
{
  uint64_t fields = load_u64(header);
  return (TmFrameHeader){(uint32_t)fields, (uint16_t)(fields >> 32), (uint16_t)(fields >> 48)};
}

bool tm_frame_is_intact(const uint8_t *header, const uint8_t *payload)
{
  uint32_t crc = checksum(header, payload);
  return memcmp(header + CHECKED_HEADER_SIZE, &crc, sizeof crc) == 0;
}
