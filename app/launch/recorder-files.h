/* Where Ruby loads the recorder from. */
#pragma once

#include <glib.h>

#define TM_RECORDER_LOADER "tidemark_recorder"

char *tm_recorder_folder(void);

/* Root's programs may start Ruby as another user, and Ruby refuses to run if it cannot read the
 * loader. So for root, a recorder that is not open to all is copied to /var/cache/tidemark.
 * NULL if no copy is needed, or none can be made. */
char *tm_recorder_public_copy(const char *folder);
