/* What a thread's time goes to, and the kinds of request. Session files store these numbers. */
#pragma once

/* At any moment a thread is in exactly one of these. */
typedef enum {
  TM_THREAD_UNKNOWN,     /* the source does not tell */
  TM_THREAD_RUNNING,     /* holds the GVL, and has a processor */
  TM_THREAD_GC,          /* runs a GC, or could run but for another thread's */
  TM_THREAD_DESCHEDULED, /* holds the GVL, and has no processor */
  TM_THREAD_GVL,         /* could run, but another thread holds the GVL */
  TM_THREAD_BLOCKED,     /* gave up the GVL: for I/O, sleep, a lock, or C code that needs none */
  TM_THREAD_WAITING,     /* one of the last two, where Ruby cannot tell them apart */
  TM_N_THREAD_STATES,
} TmThreadState;

typedef enum {
  TM_REQUEST_WEB,
  TM_REQUEST_JOB,
  TM_REQUEST_COLLECTOR, /* one call of a Collect method */
  TM_N_REQUEST_KINDS,
} TmRequestKind;
