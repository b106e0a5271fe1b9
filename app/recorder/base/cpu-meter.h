/* Tells how much of a stretch of time a native thread spent on a processor. Any thread may ask. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  pthread_t native;
  clockid_t clock;
  uint64_t read_at;
  uint64_t cpu;    /* the clock's value, as far as it has been given out */
  uint64_t queued; /* likewise, of the time in the system's run queue */
  /* 1 more than how often it had slept, if it was awake at the last look; otherwise 0. */
  uint64_t awake_since;
} TmCpuMeter;

/* Aims it at the calling thread, from `now`. It reads the clock only if it has to, so a zeroed
 * meter or one that was aimed elsewhere will do. */
void tm_cpu_meter_start(TmCpuMeter *meter, uint64_t now);

/* Aims it at another thread, until that starts it itself. */
void tm_cpu_meter_aim(TmCpuMeter *meter, pid_t system_id, uint64_t now);

/* 0 unless that is a living thread of this process. */
uint64_t tm_thread_cpu_time(pid_t system_id);

/* The CPU time in the `span` that ends at `now`. If the thread `is_running` and the last reading is
 * fresh, that is all of it, and the next reading makes up for any error. */
uint64_t tm_cpu_meter_take(TmCpuMeter *meter, uint64_t span, uint64_t now, bool is_running);

/* Of `lost`, the part of that span without a processor: how long the thread wanted one. It is 0
 * where Linux does not tell, and for a loss too small to be worth reading a file. These two need
 * the recorder's lock, and the second is for the calling thread. */
uint64_t tm_cpu_meter_take_queued(TmCpuMeter *meter, pid_t system_id, uint64_t ran, uint64_t lost,
                                  bool is_running);
void tm_cpu_meter_start_queued(TmCpuMeter *meter, pid_t system_id);
