#include "recorder/base/waking.h"

#include "recorder/base/job-requests.h"
#include "recorder/base/readable.h"
#include "recorder/base/recorder.h"

#include <link.h>
#include <unistd.h>

extern VALUE rb_cFile, rb_cIO;
int rb_during_gc(void);

enum {
  WORDS_TO_SEARCH = 56,
  FIRST_REST_US = 4000,
  MAX_DOUBLINGS = 7,
};

/* The part of rb_thread_t that says how to end its wait. */
typedef struct {
  pthread_mutex_t lock;
  void (*function)(void *data);
  void *data;
} Unblocking;

/* These methods raise EINTR instead of waiting on. So does opening a FIFO, which is why methods of
 * the classes IO and File are left alone too, except those in PATIENT. */
static const char *const FRAGILE[] = {"sysread", "syswrite",   "fcntl",
                                      "ioctl",   "initialize", "reopen"};
static const char *const PATIENT[] = {"select", "popen"};

enum {
  N_FRAGILE = sizeof FRAGILE / sizeof *FRAGILE,
  N_PATIENT = sizeof PATIENT / sizeof *PATIENT,
};

static ID fragile_names[N_FRAGILE], patient_names[N_PATIENT];
static pthread_mutex_t waking_lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_ended;
static size_t offset; /* of that part; 0 if unknown */
static struct {
  uintptr_t start, size;
} ruby_code;

static Unblocking *unblocking_at(const TmVmThread *thread, size_t at)
{
  return (Unblocking *)((uintptr_t)thread + at);
}

static void ignore(void *data)
{
}

static void *find_offset(void *thread)
{
  for (size_t at = sizeof(TmVmThread); at < WORDS_TO_SEARCH * sizeof(VALUE); at += sizeof(VALUE)) {
    Unblocking *part = unblocking_at(thread, at);
    if (part->function == ignore && part->data == &offset) {
      offset = at;
      break;
    }
  }
  return NULL;
}

static int find_code(struct dl_phdr_info *library, size_t size, void *unused)
{
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    uintptr_t start = library->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && (uintptr_t)rb_gc_count - start < segment->p_memsz) {
      ruby_code.start = start;
      ruby_code.size = segment->p_memsz;
    }
  }
  return ruby_code.size > 0;
}

void tm_waking_prepare(void)
{
  for (int i = 0; i < N_FRAGILE; i++)
    fragile_names[i] = rb_intern(FRAGILE[i]);
  for (int i = 0; i < N_PATIENT; i++)
    patient_names[i] = rb_intern(PATIENT[i]);
  dl_iterate_phdr(find_code, NULL);
  /* Without the flag, Ruby before 3.3 would start a thread for the purpose. */
  rb_nogvl(find_offset, (void *)tm_vm_current_context()->thread, ignore, &offset,
           RUBY_UNBLOCK_IS_SIGNAL_SAFE);
}

static bool is_rubys(uintptr_t code)
{
  return code - ruby_code.start < ruby_code.size;
}

static bool is_among(ID name, const ID *names, int count)
{
  while (count > 0 && names[count - 1] != name)
    count--;
  return count > 0;
}

/* For a thread that cannot leave its wait. Needs the lock, so that no GC begins to move objects. */
static bool would_wait_on(const TmVmThread *thread)
{
  const TmVmFrame *frame = tm_vm_context_of(thread)->frame;
  if (rb_during_gc() || !frame || !tm_is_readable(frame->env, sizeof *frame->env))
    return false;
  if (!tm_frame_is_c_method(frame))
    return true;
  const TmMethodEntry *method = (const TmMethodEntry *)frame->env[TM_ENV_METHOD];
  if (!tm_is_readable(method, sizeof *method))
    return false;
  if (frame->self == rb_cIO || frame->self == rb_cFile)
    return is_among(method->called_name, patient_names, N_PATIENT);
  return !is_among(method->called_name, fragile_names, N_FRAGILE);
}

/* A native extension's own function could cancel what the program is waiting for. */
static void unblock(const TmVmThread *thread)
{
  Unblocking *part = unblocking_at(thread, offset);
  if (pthread_mutex_trylock(&part->lock) != 0)
    return;
  tm_lock();
  bool is_harmless = is_rubys((uintptr_t)part->function) && would_wait_on(thread);
  tm_unlock();
  if (is_harmless) {
    /* From 3.3 the function removes itself. A thread that had not quite begun to wait would then
     * sleep for ever, but for this flag. */
    uint32_t *interrupts = (uint32_t *)&tm_vm_context_of(thread)->interrupts;
    __atomic_fetch_or(interrupts, TM_INTERRUPT_WAKE, __ATOMIC_SEQ_CST);
    part->function(part->data);
  }
  pthread_mutex_unlock(&part->lock);
}

void tm_wake_program(bool insists)
{
  tm_waking_hold();
  if (!has_ended) {
    const TmVmThread *main_thread = tm_vm_main_thread();
    /* Each GC waits for the lock as it marks, so none frees a fiber that is touched here. */
    tm_lock();
    tm_job_request();
    tm_job_announce(tm_vm_context_of(main_thread));
    tm_unlock();
    if (insists && offset)
      unblock(main_thread);
  }
  tm_waking_release();
}

void tm_waking_rest(unsigned n_tries)
{
  usleep((unsigned)FIRST_REST_US << (n_tries / 2 < MAX_DOUBLINGS ? n_tries / 2 : MAX_DOUBLINGS));
}

void tm_waking_end(void)
{
  tm_waking_hold();
  has_ended = true;
  tm_waking_release();
}

void tm_waking_hold(void)
{
  pthread_mutex_lock(&waking_lock);
}

void tm_waking_release(void)
{
  pthread_mutex_unlock(&waking_lock);
}
