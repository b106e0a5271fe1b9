#pragma once

#include <gio/gio.h>

/* Copies all of a regular file, whose offset stays as it is. Sets errno on failure. */
gboolean tm_copy_whole_file(int from, int to, GCancellable *cancellable);
