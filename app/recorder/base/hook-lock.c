#include "recorder/base/hook-lock.h"

#include "recorder/base/ruby-api.h"

#include <link.h>
#include <pthread.h>
#include <string.h>

enum {
  MAX_CANDIDATES = 256
};

/* Ruby's is the one variable that looks like the first inside a hook, and the second outside. */
typedef struct {
  pthread_rwlock_t while_read, while_free;
  uintptr_t start, end; /* of Ruby's variables */
  pthread_t searcher;
  bool has_listed;
  pthread_rwlock_t *candidates[MAX_CANDIDATES];
  int n_candidates;
} Search;

static pthread_rwlock_t *hook_lock;

/* The hook outlives a search whose thread is killed, or is left behind by a fork. */
static Search search;
static void *search_hook;

static bool looks_like(const void *lock, const void *pattern)
{
  return memcmp(lock, pattern, sizeof(pthread_rwlock_t)) == 0;
}

/* Takes a lock through the same steps as Ruby's. */
static void learn_patterns(void)
{
  pthread_rwlock_t *model = &search.while_free;
  pthread_rwlock_wrlock(model);
  pthread_rwlock_unlock(model);
  pthread_rwlock_rdlock(model);
  memcpy(&search.while_read, model, sizeof *model);
  pthread_rwlock_unlock(model);
}

static int find_variables(struct dl_phdr_info *object, size_t size, void *unused)
{
  uintptr_t code = (uintptr_t)rb_internal_thread_add_event_hook;
  bool is_ruby = false;
  search.start = search.end = 0;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_type != PT_LOAD)
      continue;
    is_ruby |= code - start < segment->p_memsz;
    if (segment->p_flags & PF_W) {
      search.start = start + -start % _Alignof(pthread_rwlock_t);
      search.end = start + segment->p_memsz;
    }
  }
  return is_ruby;
}

static void list_candidates(uint32_t event, const VALUE *thread, void *unused)
{
  if (search.has_listed || !pthread_equal(search.searcher, pthread_self()))
    return;
  search.has_listed = true;
  for (uintptr_t at = search.start; at + sizeof(pthread_rwlock_t) <= search.end;
       at += _Alignof(pthread_rwlock_t))
    if (search.n_candidates < MAX_CANDIDATES && looks_like((void *)at, &search.while_read))
      search.candidates[search.n_candidates++] = (pthread_rwlock_t *)at;
}

static void *do_nothing(void *unused)
{
  return NULL;
}

static void reset(void)
{
  *hook_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
}

static void remove_search_hook(void)
{
  if (search_hook)
    rb_internal_thread_remove_event_hook(search_hook);
  search_hook = NULL;
}

bool tm_hook_lock_guard_forks(void)
{
  remove_search_hook();
  search = (Search){.while_free = PTHREAD_RWLOCK_INITIALIZER, .searcher = pthread_self()};
  if (ruby_api_version[0] > 3)
    return true;
  if (!dl_iterate_phdr(find_variables, NULL))
    return false;
  learn_patterns();
  search_hook = rb_internal_thread_add_event_hook(list_candidates, RUBY_THREAD_EVENT_RESUMED, NULL);
  rb_thread_call_without_gvl(do_nothing, NULL, NULL, NULL);
  int found = 0;
  for (int i = 0; i < search.n_candidates; i++) {
    if (looks_like(search.candidates[i], &search.while_free)) {
      hook_lock = search.candidates[i];
      found++;
    }
  }
  remove_search_hook();
  return found == 1 && pthread_atfork(NULL, NULL, reset) == 0;
}
