/* Where a running Ruby has the few functions and variables that attaching needs. */
#pragma once

#include "launch/attach/loaded-file.h"
#include "launch/proc/process.h"

typedef struct {
  TmLiveProcess process;

  /* Its `mem` file. After an exec or an exit this reads nothing, whoever has the id by then. */
  int memory;

  guint64 system_call;   /* in libc: `syscall`, then `ret` */
  guint64 signal_return; /* in libc: what a signal handler returns to */
  guint64 queue_job, load_library;
  guint64 vm, program_name;  /* variables */
  TmMemoryRange code;        /* all of Ruby's */
  TmMemoryRange destructor;  /* of the VM */
  TmMemoryRange delicate[5]; /* code during which no job may be queued */
} TmRubyImage;

typedef enum {
  TM_IMAGE_BOOTING,
  TM_IMAGE_RUNNING,
  TM_IMAGE_GONE, /* Ruby has shut down, or the process has ended or run another program */
} TmImagePhase;

/* Only reads. Fails for what is not a supported Ruby, and where Linux forbids tracing. */
TmRubyImage *tm_ruby_image_open(const TmLiveProcess *process, GError **error);
void tm_ruby_image_free(TmRubyImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRubyImage, tm_ruby_image_free)

TmImagePhase tm_ruby_image_phase(const TmRubyImage *image);

/* Whether a main thread that is stopped with these two pointers may queue a job. */
gboolean tm_ruby_image_is_ready_at(const TmRubyImage *image, guint64 instruction, guint64 stack);
