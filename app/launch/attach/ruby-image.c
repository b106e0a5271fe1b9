#include "launch/attach/ruby-image.h"

#include "core/error.h"
#include "launch/attach/identity.h"
#include "launch/attach/obstacles.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

#define LIBC "libc\\.so[0-9.]*|libc-[0-9.]+\\.so|ld-musl-.*"
#define LOADER "ld-linux.*|ld-[0-9.]+\\.so"
#define SYSTEM_CALL "\x0f\x05\xc3"
#define SIGNAL_RETURN "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05"

enum {
  LOAD_TRIES = 50,
  LOAD_POLL_US = 20000,
  DESTRUCTOR_DEPTH = 2048, /* words of stack that the VM's destructor may use */
};

typedef enum {
  READ_WHOLE,
  READ_IN_PART, /* as when the process is still loading its libraries */
  READ_REFUSED, /* with an error */
} Reading;

static Reading refuse(GError **error, char *reason)
{
  g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH, reason);
  g_free(reason);
  return READ_REFUSED;
}

static char *read_text(const TmLoadedFile *file, const char *name)
{
  TmMemoryRange symbol = tm_loaded_file_symbol(file, name);
  char text[32] = "";
  if (!symbol.size ||
      !tm_memory_read(file->memory, symbol.start, text, MIN(symbol.size, sizeof text - 1)))
    return NULL;
  return g_strescape(text, NULL);
}

/* From 3.3 the variable is not exported, but this function uses no other. So it is the operand of
 * the first `mov` or `lea` that is relative to the instruction pointer, and points at Ruby's data.
 */
static guint64 find_vm(const TmLoadedFile *ruby)
{
  TmMemoryRange variable = tm_loaded_file_symbol(ruby, "ruby_current_vm_ptr");
  if (variable.start)
    return variable.start;
  TmMemoryRange function = tm_loaded_file_symbol(ruby, "rb_postponed_job_preregister");
  guint8 code[64];
  if (!tm_memory_read(ruby->memory, function.start, code, sizeof code))
    return 0;
  gint32 distance;
  for (gsize end = 3 + sizeof distance; end <= MIN(sizeof code, function.size); end++) {
    const guint8 *start = code + end - sizeof distance - 3;
    memcpy(&distance, start + 3, sizeof distance);
    guint64 operand = function.start + end + (guint64)(gint64)distance;
    if ((start[0] & 0xfb) == 0x48 && (start[1] == 0x8b || start[1] == 0x8d) &&
        (start[2] & 0xc7) == 0x05 && tm_memory_range_has(ruby->data, operand))
      return operand;
  }
  return 0;
}

static gboolean open_mapped(TmLoadedFile *file, const TmRubyImage *image, const TmMapping *mapping)
{
  return mapping && tm_loaded_file_open(file, image->memory, mapping->start);
}

static gboolean find_addresses(TmRubyImage *image, const TmLoadedFile *ruby, const GArray *mappings)
{
  TmLoadedFile libc, loader;
  if (!open_mapped(&libc, image, tm_mappings_find(mappings, LIBC)))
    return FALSE;
  image->system_call = tm_loaded_file_find_code(&libc, SYSTEM_CALL, sizeof SYSTEM_CALL - 1);
  image->signal_return = tm_loaded_file_find_code(&libc, SIGNAL_RETURN, sizeof SIGNAL_RETURN - 1);
  image->load_library = tm_loaded_file_symbol(ruby, "dln_load").start;
  image->program_name = tm_loaded_file_symbol(ruby, "rb_argv0").start;
  image->vm = find_vm(ruby);
  image->code = ruby->code;
  image->destructor = tm_loaded_file_symbol(ruby, "ruby_vm_destruct");

  /* Up to 3.2, a job's place in the queue is claimed first, and read or written afterwards. */
  image->delicate[0] = tm_loaded_file_symbol(ruby, "rb_postponed_job_register_one");
  image->delicate[1] = tm_loaded_file_symbol(ruby, "rb_postponed_job_register");
  image->delicate[2] = tm_loaded_file_symbol(ruby, "rb_postponed_job_flush");
  image->delicate[3] = image->destructor;
  image->queue_job = image->delicate[0].start;
  /* Queuing reads a thread-local variable, and the loader may be changing the table of those. */
  if (open_mapped(&loader, image, tm_mappings_find(mappings, LOADER)))
    image->delicate[4] = loader.code;
  return image->system_call && image->signal_return && image->load_library && image->program_name &&
         image->vm && image->queue_job;
}

/* The memory is opened first, so that whatever is found in it is of one image. */
static Reading read_image(TmRubyImage *image, GError **error)
{
  GPid pid = image->process.pid;
  g_autofree char *path = g_strdup_printf("/proc/%d/mem", pid);
  if (image->memory >= 0)
    close(image->memory);
  image->memory = open(path, O_RDWR | O_CLOEXEC);
  int code = errno;
  if (image->memory < 0 || !tm_process_is_alive(&image->process))
    return refuse(error, tm_attach_explain_refusal(&image->process, code));

  g_autoptr(GArray) mappings = tm_process_mappings(pid);
  TmLoadedFile ruby;
  if (!open_mapped(&ruby, image, tm_ruby_mapping(pid, mappings)))
    return READ_IN_PART;
  g_autofree char *engine = read_text(&ruby, "ruby_engine");
  g_autofree char *version = read_text(&ruby, "ruby_version");
  if (!version)
    return READ_IN_PART;
  char *obstacle = tm_ruby_version_obstacle(pid, engine ? engine : "ruby", version);
  if (obstacle)
    return refuse(error, obstacle);
  return find_addresses(image, &ruby, mappings) ? READ_WHOLE : READ_IN_PART;
}

TmRubyImage *tm_ruby_image_open(const TmLiveProcess *process, GError **error)
{
  g_autoptr(TmRubyImage) image = g_new(TmRubyImage, 1);
  *image = (TmRubyImage){.process = *process, .memory = -1};
  for (int i = 0; i < LOAD_TRIES; i++, g_usleep(LOAD_POLL_US)) {
    Reading reading = read_image(image, error);
    if (reading != READ_IN_PART)
      return reading == READ_WHOLE ? g_steal_pointer(&image) : NULL;
  }
  refuse(error,
         tm_attach_suggest_standby(g_strdup_printf(
             _("Process %d runs a build of Ruby that lacks what attaching needs."), process->pid)));
  return NULL;
}

void tm_ruby_image_free(TmRubyImage *image)
{
  if (image->memory >= 0)
    close(image->memory);
  g_free(image);
}

/* Ruby names the program once all its classes exist. */
TmImagePhase tm_ruby_image_phase(const TmRubyImage *image)
{
  guint64 name, vm;
  if (!tm_memory_read(image->memory, image->program_name, &name, sizeof name) ||
      !tm_memory_read(image->memory, image->vm, &vm, sizeof vm))
    return TM_IMAGE_GONE;
  return !name ? TM_IMAGE_BOOTING : vm ? TM_IMAGE_RUNNING : TM_IMAGE_GONE;
}

/* The destructor clears the variable only at its end. It runs once, so an address inside it is on
 * the stack only from then on. */
static gboolean is_destroying_vm(const TmRubyImage *image, guint64 stack)
{
  guint64 words[DESTRUCTOR_DEPTH];
  gssize size = pread(image->memory, words, sizeof words, (off_t)(stack & ~(guint64)7));
  for (gssize i = 0; i < size / (gssize)sizeof *words; i++)
    if (tm_memory_range_has(image->destructor, words[i]) && words[i] != image->destructor.start)
      return TRUE;
  return FALSE;
}

gboolean tm_ruby_image_is_ready_at(const TmRubyImage *image, guint64 instruction, guint64 stack)
{
  for (gsize i = 0; i < G_N_ELEMENTS(image->delicate); i++)
    if (tm_memory_range_has(image->delicate[i], instruction))
      return FALSE;
  return tm_ruby_image_phase(image) == TM_IMAGE_RUNNING && !is_destroying_vm(image, stack);
}
