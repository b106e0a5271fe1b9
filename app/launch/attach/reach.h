/* Whether another process, which may be in a container or a service's sandbox, can get at the
 * recorder and at a session. */
#pragma once

#include <glib.h>

/* The first of `loaders`, which are paths of tidemark_recorder.rb, that it sees as we do. */
const char *tm_reach_choose_loader(GPid pid, const char *const *loaders, GError **error);

/* It must see the folder and be allowed in, or share our network, where the door is. */
gboolean tm_reach_check_session(GPid pid, const char *folder, gboolean has_door, GError **error);
