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
  uint32_t length = (uint32_t)load_u64(header);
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

TmFrameState tm_take_signature(TmFields *bytes)
{
  if (bytes->end - bytes->at < TM_SIGNATURE_SIZE)
    return TM_FRAME_STATE_MISSING;
  if (memcmp(bytes->at, TM_SIGNATURE, TM_SIGNATURE_SIZE) != 0)
    return TM_FRAME_STATE_DAMAGED;
  bytes->at += TM_SIGNATURE_SIZE;
  return TM_FRAME_STATE_GOOD;
}

TmFrameState tm_take_frame(TmFields *bytes, TmFrame *frame)
{
  const uint8_t *header = bytes->at;
  if (bytes->end - header < TM_FRAME_HEADER_SIZE)
    return TM_FRAME_STATE_MISSING;
  const uint8_t *payload = header + TM_FRAME_HEADER_SIZE;
  uint64_t fields = load_u64(header);
  uint32_t length = (uint32_t)fields;
  if (length > TM_FRAME_MAX_PAYLOAD)
    return TM_FRAME_STATE_DAMAGED;
  if (bytes->end - payload < length)
    return TM_FRAME_STATE_MISSING;
  uint32_t crc = checksum(header, payload);
  if (memcmp(header + CHECKED_HEADER_SIZE, &crc, sizeof crc) != 0)
    return TM_FRAME_STATE_DAMAGED;
  *frame =
      (TmFrame){(uint16_t)(fields >> 32), (uint16_t)(fields >> 48), {payload, payload + length}};
  bytes->at = frame->payload.end;
  return TM_FRAME_STATE_GOOD;
}
