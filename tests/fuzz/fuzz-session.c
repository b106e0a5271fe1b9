/* The session reader: whole, for a range, and as the file grows. A changed frame would only ever
 * fail its checksum, so each input is also read with its checksums mended. */
#include "core/reader/live-file.h"
#include "core/reader/session-file.h"
#include "format/frame.h"
#include "fuzz.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  LIVE_STEPS = 4
};

static void mend_checksums(uint8_t *data, size_t size)
{
  for (size_t at = TM_SIGNATURE_SIZE; at + TM_FRAME_HEADER_SIZE <= size;) {
    size_t payload = at + TM_FRAME_HEADER_SIZE;
    uint32_t length = MIN(data[at] | (size_t)data[at + 1] << 8, size - payload);
    TmFrameType type = data[at + 4];
    tm_frame_write_header(data + at, type, data + payload, length);
    at = payload + length + (type == TM_FRAME_CHUNK_END ? TM_SIGNATURE_SIZE : 0);
  }
}

static void read_stream(const uint8_t *data, size_t size)
{
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_data(data, (gssize)size, NULL);
  GError *error = NULL;
  TmSession *session = tm_session_stream_read(input, &error);
  check_result(session, error);
}

static void read_file(const uint8_t *data, size_t size)
{
  int fd = memfd_create("session", 0);
  fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK});
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
  TmLiveFile *live = tm_live_file_open(path);
  for (size_t step = 0; step < LIVE_STEPS; step++) {
    size_t start = size * step / LIVE_STEPS, end = size * (step + 1) / LIVE_STEPS;
    g_assert_true(start == end || write(fd, data + start, end - start) >= 0);
    GError *error = NULL;
    TmSession *session = tm_live_file_read(live, NULL, &error);
    check_result(session, error);
  }
  tm_live_file_unref(live);

  GError *error = NULL;
  double time = (double)(size % 20) / 10;
  TmSession *session = tm_session_file_read(fd, (TmInterval){time, time + 0.1}, NULL, &error);
  check_result(session, error);
  close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  g_autofree uint8_t *mended = g_memdup2(data, size);
  mend_checksums(mended, size);
  read_stream(data, size);
  read_file(mended, size);
  return 0;
}
