/* Whether another process's system call filters would let it live through being attached to. */
#pragma once

#include <glib.h>

/* Whether it has filters beyond our own, which nobody has tried the recorder under. */
gboolean tm_seccomp_is_stricter(GPid pid);

/* Linux shows filters only to a tracer with CAP_SYS_ADMIN that has none itself. */
gboolean tm_seccomp_can_inspect(void);

/* Runs them on the calls that a detour and the recorder make. FALSE if one would be fatal, or if
 * they cannot be read. The process must be in a ptrace stop. */
gboolean tm_seccomp_allows_attaching(GPid pid);
