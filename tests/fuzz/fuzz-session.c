/* The session reader. A changed frame would only ever fail its checksum, so each input is also
 * read with its checksums mended. */
#include "core/reader/session-file.h"
#include "format/frame.h"
#include "fuzz.h"

static void mend_checksums(uint8_t *data, size_t size)
{
  for (size_t at = TM_SIGNATURE_SIZE; at + TM_FRAME_HEADER_SIZE <= size;) {
    TmFrameHeader header = tm_frame_read_header(data + at);
    size_t payload = at + TM_FRAME_HEADER_SIZE;
    uint32_t length = MIN(header.length, size - payload);
    tm_frame_write_header(data + at, header.type, data + payload, length);
    at = payload + length;
  }
}

static void read_session(const uint8_t *data, size_t size, gboolean growing)
{
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_data(data, (gssize)size, NULL);
  GError *error = NULL;
  TmSession *session = tm_session_file_read(input, (goffset)size, growing, NULL, &error);
  check_result(session, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  g_autofree uint8_t *mended = g_memdup2(data, size);
  mend_checksums(mended, size);
  read_session(data, size, FALSE);
  read_session(mended, size, size % 2);
  return 0;
}
