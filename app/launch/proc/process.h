/* What /proc says of a process. Nothing here touches it, and it may end at any moment. */
#pragma once

#include <glib.h>

/* NULL if it cannot be read. `length` may be NULL. */
char *tm_process_read(GPid pid, const char *file, gsize *length);
char *tm_process_read_link(GPid pid, const char *link);

/* The rest of the line that begins with `name` and a colon, in a `status` file; or NULL. */
char *tm_status_text(const char *status, const char *name);

/* The first number on that line, or 0. */
guint64 tm_status_number(const char *status, const char *name);

/* Its arguments, as it shows them now. Never empty. */
GStrv tm_process_command(GPid pid);

typedef struct {
  GPid pid, parent;
  char state;
  guint64 started;   /* clock ticks since boot. With `pid`, this tells it from any later process */
  guint64 user_time; /* clock ticks */
  gboolean is_snapshot; /* the child that writes a heap snapshot */
} TmLiveProcess;

/* FALSE if it has ended, even if it has not been reaped. */
gboolean tm_process_find(GPid pid, TmLiveProcess *process);
gboolean tm_process_is_alive(const TmLiveProcess *process);

/* TmLiveProcess items, each parent before its children. */
GArray *tm_processes(void);

/* The same order, without heap snapshots' children. */
GArray *tm_process_descendants(GPid pid);

typedef struct {
  guint64 start, end, offset;
  gboolean is_writable, is_code;
  char *path; /* empty for anonymous memory; as it was named, if it has been deleted */
} TmMapping;

/* TmMapping items by address, or NULL if they cannot be read. */
GArray *tm_process_mappings(GPid pid);

/* The first whose file name matches. */
const TmMapping *tm_mappings_find(const GArray *mappings, const char *name_pattern);

/* Whether there is a spool among them: one in the folder of that base name, or with NULL, any. */
gboolean tm_mappings_have_spool(const GArray *mappings, const char *folder_name);
