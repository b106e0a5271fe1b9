/* Where Ruby loads the recorder from. */
#pragma once

#include <glib.h>

#define TM_RECORDER_LOADER "tidemark_recorder"

/* Root's programs may start Ruby as another user, and Ruby refuses to run if it cannot read the
 * loader. So for root, a recorder that is not open to all is copied to /var/cache/tidemark. */
char *tm_recorder_folder(void);
