#include "recorder/sampling/preemption.h"

#include "recorder/base/readable.h"

#include <string.h>

enum {
  LESSON_SLOTS = 1 << 10,
  FIELDS_TO_SEARCH = 80,

  /* The low bits of a field of rb_thread_t. */
  STATUS_MASK = 3,
  STATUS_RUNNABLE = 0,
  STATUS_STOPPED = 1,
};

typedef struct {
  const uint32_t *fields;
  uint32_t while_running[FIELDS_TO_SEARCH];
} Probe;

/* The latest stacks that led to one check. */
typedef struct {
  TmNodeId check;
  uint32_t oldest;
  TmPlaces running;
} Lesson;

static Lesson lessons[LESSON_SLOTS];

static int status_field = -1; /* where it is not found, no thread counts as preempted */
static ID pass_name;

static void *find_status(void *data)
{
  const Probe *probe = data;
  int found = 0, field = -1;
  for (int i = 0; i < FIELDS_TO_SEARCH; i++) {
    if ((probe->while_running[i] & STATUS_MASK) == STATUS_RUNNABLE &&
        probe->fields[i] == probe->while_running[i] + STATUS_STOPPED) {
      found++;
      field = i;
    }
  }
  status_field = found == 1 ? field : -1;
  return NULL;
}

void tm_preemption_init(void)
{
  pass_name = rb_intern("pass");
  Probe probe = {.fields = (const uint32_t *)tm_vm_current_context()->thread};
  if (!tm_is_readable(probe.fields, sizeof probe.while_running))
    return;
  memcpy(probe.while_running, probe.fields, sizeof probe.while_running);
  rb_thread_call_without_gvl(find_status, &probe, NULL, NULL);
}

void tm_preemption_learn(TmNodeId check, TmNodeId running)
{
  if (!check || !running)
    return;
  Lesson *lesson = &lessons[check % LESSON_SLOTS];
  if (lesson->check != check)
    *lesson = (Lesson){.check = check};
  if (lesson->running.count < TM_MAX_PLACES)
    lesson->running.nodes[lesson->running.count++] = running;
  else
    lesson->running.nodes[lesson->oldest++ % TM_MAX_PLACES] = running;
}

void tm_preemption_forget(void)
{
  memset(lessons, 0, sizeof lessons);
}

bool tm_preemption_is_runnable(const TmRubyThread *thread)
{
  const volatile uint32_t *fields = (const uint32_t *)thread->context->thread;
  return status_field < 0 || (fields[status_field] & STATUS_MASK) == STATUS_RUNNABLE;
}

static bool is_preempted(const TmRubyThread *thread)
{
  const TmContext *context = thread->context;
  if (status_field < 0 || (context->interrupts & TM_INTERRUPT_WAKE) ||
      !tm_preemption_is_runnable(thread))
    return false;
  const TmMethodEntry *method = tm_frame_method(context->frame);
  return !method || method->called_name != pass_name;
}

TmPlaces tm_preemption_places_of_wait(const TmRubyThread *thread, TmNodeId node)
{
  const Lesson *lesson = &lessons[node % LESSON_SLOTS];
  if (node && lesson->check == node && is_preempted(thread))
    return lesson->running;
  return (TmPlaces){1, {node}};
}
