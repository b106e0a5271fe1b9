#include "recorder/spool-writer.h"

#include "recorder/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Only a window of the file is mapped, so memory stays flat however long the run. It starts
 * small for the sake of programs that fork thousands of times. */
enum {
  FIRST_WINDOW = 16 << 10,
  LARGEST_WINDOW = 256 << 10,
};

static struct {
  char path[PATH_MAX]; /* no descriptor is kept: the program may close or count them */
  TmSpoolHeader *header;
  uint8_t *window;
  uint64_t window_start, window_size;
  uint64_t end;
  bool failed;
} spool;

static bool fail(int code)
{
  spool.failed = true;
  atomic_store(&tm_recorder.control->write_errno, code);
  return false;
}

/* Touching an unreserved page on a full disk raises SIGBUS, and growing a file past the process's
 * limit raises SIGXFSZ. Either would end the program. Returns an errno value. */
static int reserve(int fd, uint64_t start, uint64_t size)
{
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && start + size > limit.rlim_cur)
    return EFBIG;
  int code;
  do
    code = posix_fallocate(fd, (off_t)start, (off_t)size);
  while (code == EINTR);
  return code;
}

static void *map(int fd, uint64_t start, uint64_t size)
{
  int code = reserve(fd, start, size);
  void *memory =
      code ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)start);
  if (memory != MAP_FAILED)
    return memory;
  fail(code ? code : errno);
  return NULL;
}

static bool move_window(void)
{
  int fd = open(spool.path, O_RDWR | O_CLOEXEC);
  if (fd < 0)
    return fail(errno);
  uint64_t start = spool.end - spool.end % (uint64_t)getpagesize();
  uint64_t size = spool.end - start + (start < LARGEST_WINDOW ? FIRST_WINDOW : LARGEST_WINDOW);
  uint8_t *window = map(fd, start, size);
  close(fd);
  if (!window)
    return false;
  if (spool.window)
    munmap(spool.window, spool.window_size);
  spool.window = window;
  spool.window_start = start;
  spool.window_size = size;
  return true;
}

bool tm_spool_open(const char *folder)
{
  /* The time in the name puts processes in the order that they started. */
  int length = snprintf(spool.path, sizeof spool.path, "%s/%020llu-%d" TM_SPOOL_SUFFIX, folder,
                        (unsigned long long)tm_now(), getpid());
  if (length < 0 || (size_t)length >= sizeof spool.path)
    return fail(ENAMETOOLONG);
  int fd = open(spool.path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return fail(errno);
  spool.header = map(fd, 0, sizeof *spool.header);
  close(fd);
  spool.end = sizeof *spool.header;
  return spool.header != NULL;
}

void tm_spool_detach(void)
{
  if (spool.window)
    munmap(spool.window, spool.window_size);
  if (spool.header)
    munmap(spool.header, sizeof *spool.header);
  memset(&spool, 0, sizeof spool);
}

void tm_spool_close(void)
{
  if (spool.header)
    atomic_store(&spool.header->closed, true);
  tm_spool_detach();
}

bool tm_spool_has_failed(void)
{
  return spool.failed;
}

static bool make_room(void)
{
  if (!spool.header || spool.failed)
    return false;
  if (spool.end + TM_RECORD_MAX_SIZE <= spool.window_start + spool.window_size)
    return true;
  /* A hook can run between a system call of the program's and its look at errno. */
  int saved = errno;
  bool moved = move_window();
  errno = saved;
  return moved;
}

void tm_spool_write(TmRecordType type, const uint64_t *numbers, size_t n_numbers, const char *text,
                    const char *second_text)
{
  if (!make_room())
    return;
  uint8_t *record = spool.window + (spool.end - spool.window_start);
  uint8_t *fields = record + 2;
  uint8_t *at = fields;
  for (size_t i = 0; i < n_numbers; i++)
    at = tm_put_number(at, numbers[i]);
  if (text)
    at = tm_put_text(at, text, strnlen(text, TM_TEXT_MAX));
  if (second_text)
    at = tm_put_text(at, second_text, strnlen(second_text, TM_TEXT_MAX));

  size_t length = (size_t)(at - fields);
  if (length >= 0x80)
    memmove(fields + 1, fields, length);
  record[0] = (uint8_t)type;
  spool.end += (uint64_t)(tm_put_number(record + 1, length) - record) + length;
  atomic_store_explicit(&spool.header->end, spool.end, memory_order_release);
}

void tm_spool_write_tally(TmNotice notice, uint64_t count, uint64_t *written)
{
  if (count != *written)
    TM_WRITE(TM_RECORD_NOTICE, notice, count);
  *written = count;
}

void tm_spool_notice(TmNotice notice, uint64_t number, const char *text)
{
  tm_lock();
  tm_spool_write(TM_RECORD_NOTICE, TM_NUMBERS(notice, number), text, NULL);
  tm_unlock();
}
