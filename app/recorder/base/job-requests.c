#include "recorder/base/job-requests.h"

#include "recorder/base/recorder.h"

#include <link.h>
#include <stdlib.h>

/* Thread-local variables that lie this near a thread's descriptor were laid out with it, and so are
 * at the same distance in every thread. Those of a library that was loaded later are not. */
enum {
  MAX_LOCALS_DISTANCE = 64 << 10
};

/* Ruby's thread-local variables, as the calling thread has them. */
typedef struct {
  const TmContext **words;
  size_t count;
} Locals;

static void (*job_function)(void *unused);
static unsigned job_handle;
static atomic_bool bypasses_queue, is_requested;

/* From a thread's descriptor to the variable with its context, in whose name Ruby takes a request.
 * 0 if unknown. */
static intptr_t context_offset;

static int find_locals(struct dl_phdr_info *library, size_t size, void *data)
{
  bool is_ruby = false;
  size_t bytes = 0;
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *part = &library->dlpi_phdr[i];
    if (part->p_type == PT_TLS)
      bytes = part->p_memsz;
    is_ruby |= part->p_type == PT_LOAD &&
               (uintptr_t)rb_gc_count - library->dlpi_addr - part->p_vaddr < part->p_memsz;
  }
  if (is_ruby && library->dlpi_tls_data)
    *(Locals *)data = (Locals){library->dlpi_tls_data, bytes / sizeof(void *)};
  return is_ruby;
}

bool tm_jobs_init(void (*job)(void *unused))
{
  job_function = job;
  Locals locals = {0};
  dl_iterate_phdr(find_locals, &locals);
  for (size_t i = 0; i < locals.count; i++) {
    intptr_t offset = (intptr_t)&locals.words[i] - (intptr_t)pthread_self();
    if (locals.words[i] == tm_vm_current_context() && labs(offset) < MAX_LOCALS_DISTANCE)
      context_offset = offset;
  }
  if (rb_postponed_job_preregister)
    job_handle = rb_postponed_job_preregister(0, job_function, NULL);
  return job_handle != UINT32_MAX;
}

static const TmContext **own_context(void)
{
  return (const TmContext **)((intptr_t)pthread_self() + context_offset);
}

const TmContext *tm_job_own_context(void)
{
  return context_offset ? *own_context() : NULL;
}

void tm_jobs_bypass_queue(bool bypass)
{
  bypasses_queue = bypass;
}

void tm_job_run_if_requested(void)
{
  if (is_requested && atomic_exchange(&is_requested, false))
    job_function(NULL);
}

/* A forked child cannot be sure that the other job is queued. */
static bool request_by_bypass(void)
{
  if (!bypasses_queue || tm_recorder.phase != TM_PHASE_RECORDING)
    return false;
  is_requested = true;
  return true;
}

void tm_job_request(void)
{
  if (request_by_bypass()) {
    const TmContext *context =
        tm_job_own_context() ? tm_job_own_context() : tm_vm_running_context();
    if (context)
      tm_job_announce(context);
    return;
  }
  if (!rb_postponed_job_preregister)
    rb_postponed_job_register_one(0, job_function, NULL);
  else if (job_handle != UINT32_MAX)
    rb_postponed_job_trigger(job_handle);
}

/* In the name of a context that nobody runs; failing that, Ruby tells a thread a little early. */
void tm_job_queue(void)
{
  if (request_by_bypass())
    return;
  TmContext stand_in = {.thread = tm_vm_main_thread()};
  const TmContext **own = own_context();
  if (context_offset)
    *own = &stand_in;
  tm_job_request();
  if (context_offset)
    *own = NULL;
}

/* The two fields are fetched together, and no sooner. After an earlier touch of either, the thread
 * would be found held up at its next call or return, in a method however short. */
TmLevel tm_job_announce(const TmContext *context)
{
  uint32_t *interrupts = (uint32_t *)&context->interrupts;
#ifdef __x86_64__
  __asm__ volatile("lfence; prefetchw %0" : : "m"(*interrupts) : "memory");
#endif
  TmLevel top = (TmLevel)((const volatile TmContext *)context)->frame;
  __atomic_fetch_or(interrupts, TM_INTERRUPT_JOB, __ATOMIC_SEQ_CST);
  return top;
}
