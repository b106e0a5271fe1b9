#include "format/frame.h"

#include <endian.h>
#include <pthread.h>
#include <string.h>

enum {
  CHECKED_HEADER_SIZE = 8
};

/* CRC-32 as in gzip, eight bytes at a step. */
static uint32_t crc_tables[8][256];

static void fill_crc_tables(void)
{
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int bit = 1; bit <= 64; bit++) {
      crc = crc & 1 ? 0xEDB88320 ^ crc >> 1 : crc >> 1;
      if (bit % 8 == 0)
        crc_tables[bit / 8 - 1][byte] = crc;
    }
  }
}

static uint64_t load_u64(const uint8_t *bytes)
{
  uint64_t value;
  memcpy(&value, bytes, sizeof value);
  return le64toh(value);
}

static uint32_t extend_crc(uint32_t crc, const uint8_t *bytes, size_t length)
{
  for (; length >= 8; bytes += 8, length -= 8) {
    uint64_t word = load_u64(bytes) ^ crc;
    crc = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
      crc ^= crc_tables[7 - i][word >> 8 * i & 0xff];
  }
  for (; length > 0; bytes++, length--)
    crc = crc_tables[0][(crc ^ *bytes) & 0xff] ^ crc >> 8;
  return crc;
}

/* In the file's byte order. */
static uint32_t checksum(const uint8_t *header, const uint8_t *payload)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, fill_crc_tables);
  uint32_t crc = extend_crc(UINT32_MAX, header, CHECKED_HEADER_SIZE);
  return htole32(~extend_crc(crc, payload, tm_frame_read_header(header).length));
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
