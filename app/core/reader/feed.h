/* Gives a reader the bytes of a file, in blocks. Private to core/reader. */
#pragma once

#include "core/reader/reader.h"

/* Goes on from the reader's offset to `end`. Progress is by the file's `size`. */
gboolean tm_feed_file(TmReader *reader, int fd, goffset end, goffset size, TmProgress *progress,
                      GError **error);

/* Goes on with another file, from its start to `end`. Its heap snapshots are kept in memory. */
gboolean tm_feed_part(TmReader *reader, int fd, goffset end, TmProgress *progress, GError **error);

/* Reads the first two frames alone. */
gboolean tm_feed_head(TmReader *reader, int fd, GError **error);

gboolean tm_feed_stream(TmReader *reader, GInputStream *input, GError **error);
