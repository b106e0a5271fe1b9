#include "recorder/base/descriptors.h"

#include "format/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
  int (*work)(void *data);
  void *data;
  int code;
} Errand;

typedef struct {
  const char *path;
  char *text;
  size_t size;
} SmallFile;

void tm_descriptors_go_private(void)
{
  tm_close_range(0, ~0U, TM_CLOSE_UNSHARE);
}

static void *run_errand(void *data)
{
  Errand *errand = data;
  tm_descriptors_go_private();
  errand->code = errand->work(errand->data);
  return NULL;
}

int tm_with_descriptors(int (*work)(void *data), void *data)
{
  Errand errand = {work, data, work(data)};
  if (errand.code != EMFILE)
    return errand.code;
  /* The program's signals must not be delivered there. */
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  if (pthread_create(&thread, NULL, run_errand, &errand) == 0)
    pthread_join(thread, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return errand.code;
}

static int read_small_file(void *data)
{
  const SmallFile *file = data;
  int fd = open(file->path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return errno;
  ssize_t length = read(fd, file->text, file->size - 1);
  close(fd);
  file->text[length > 0 ? length : 0] = '\0';
  return length > 0 ? 0 : EIO;
}

bool tm_read_small_file(const char *path, char *text, size_t size)
{
  return tm_with_descriptors(read_small_file, &(SmallFile){path, text, size}) == 0;
}
