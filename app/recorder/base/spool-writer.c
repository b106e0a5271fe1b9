#include "recorder/base/spool-writer.h"

#include "recorder/base/descriptors.h"
#include "recorder/base/folder-access.h"
#include "recorder/base/recorder.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Only a window of the file is mapped, so memory stays flat however long the run. It starts
 * small for the sake of programs that fork thousands of times. */
enum {
  FIRST_WINDOW = 8 << 10,
  LARGEST_WINDOW = 256 << 10,
};

/* No descriptor is kept: the program may close or count them. */
static struct {
  TmSpoolHeader *header;
  uint8_t *window;
  uint64_t window_start, window_size;
  uint64_t end;
  uint64_t length; /* of the file, unless the launcher has made it longer */
  bool failed, is_held;
} spool;

static bool fail(int code)
{
  spool.failed = true;
  atomic_store(&tm_recorder.control->write_errno, code);
  return false;
}

/* Touching a page on a full disk, or past the file's end, raises SIGBUS. A system call that writes
 * there first just fails. */
static bool reserve(uint8_t *start, uint64_t size)
{
  for (uint64_t at = 0; at < size; at += (uint64_t)getpagesize())
    if (uname((struct utsname *)(start + at)) != 0)
      return false;
  return true;
}

static uint64_t whole_pages(uint64_t size)
{
  return size + (-size & ((uint64_t)getpagesize() - 1));
}

/* The mapping itself is moved along, which takes no descriptor, path or permission. */
static bool move_window(void)
{
  uint64_t more = whole_pages(spool.end < LARGEST_WINDOW ? FIRST_WINDOW : LARGEST_WINDOW);
  uint64_t length = tm_spool_length_for(spool.end);
  int code = length > spool.length ? tm_access_extend_spool(length) : 0;
  if (code == 0)
    spool.length = length;

  uint8_t *window =
      mremap(spool.window, spool.window_size, spool.window_size + more, MREMAP_MAYMOVE);
  if (window == MAP_FAILED)
    return fail(errno);
  bool reserved = reserve(window + spool.window_size, more);
  uint64_t passed = whole_pages(spool.end - spool.window_start + 1) - (uint64_t)getpagesize();
  if (passed > 0)
    munmap(window, passed);
  spool.window = window + passed;
  spool.window_start += passed;
  spool.window_size += more - passed;
  return reserved || fail(spool.window_start + spool.window_size > spool.length ? code : ENOSPC);
}

static void *map_first_page(int fd)
{
  void *page = mmap(NULL, (size_t)getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (page == MAP_FAILED)
    return NULL;
  return page;
}

static int map_new_spool(void *unused)
{
  int fd = tm_access_create_spool();
  if (fd < 0)
    return errno;
  spool.header = map_first_page(fd);
  spool.window = map_first_page(fd);
  spool.window_size = (uint64_t)getpagesize();
  spool.length = (uint64_t)lseek(fd, 0, SEEK_END);
  close(fd);
  if (!spool.header || !spool.window)
    return ENOMEM;
  /* What reserving writes must stay clear of the header, which the launcher may be reading. */
  return reserve(spool.window + sizeof *spool.header, 1) ? 0 : ENOSPC;
}

bool tm_spool_open(void)
{
  int code = tm_with_descriptors(map_new_spool, NULL);
  if (code) {
    tm_spool_detach();
    return fail(code);
  }
  spool.end = sizeof *spool.header;
  return true;
}

TmSpoolHeader *tm_spool_hold_life(void)
{
  if (!spool.header || spool.is_held)
    return NULL;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  spool.is_held = pthread_mutex_init(&spool.header->life, &attributes) == 0 &&
                  pthread_mutex_lock(&spool.header->life) == 0;
  pthread_mutexattr_destroy(&attributes);
  return spool.is_held ? spool.header : NULL;
}

void tm_spool_release_life(TmSpoolHeader *held)
{
  if (held && pthread_mutex_unlock(&held->life) == 0)
    munmap(held, sizeof *held);
}

void tm_spool_detach(void)
{
  if (spool.window)
    munmap(spool.window, spool.window_size);
  if (spool.header)
    munmap(spool.header, sizeof *spool.header);
  memset(&spool, 0, sizeof spool);
}

/* Its holder's list of robust mutexes leads through the header, so a copy takes its place. */
static void let_go_of_header(void)
{
  size_t size = sizeof *spool.header;
  // cppcheck-suppress invalidFunctionArg
  void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copy != MAP_FAILED)
    mremap(memcpy(copy, spool.header, size), size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
           spool.header);
  spool.header = NULL;
}

void tm_spool_close(void)
{
  if (spool.header)
    atomic_store(&spool.header->closed, true);
  if (spool.is_held)
    let_go_of_header();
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
