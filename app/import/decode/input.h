/* The first stage: a window onto the input's bytes, decompressed and, if text, in UTF-8. */
#pragma once

#include "core/progress.h"

/* Input is read, recognised and divided in multiples of this. The fuzzers' inputs are small. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define TM_BLOCK_SIZE 512
#else
#define TM_BLOCK_SIZE (64 << 10)
#endif

typedef struct {
  char *data; /* the unread bytes, followed by a NUL; a reader may change them in place */
  gsize length;
  guint64 offset;  /* of `data` in the decoded input */
  gboolean at_end; /* nothing follows `data` */
  gboolean cut;    /* the compressed data stops early or is damaged */
  gboolean compressed;
} TmInput;

/* `size` is 0 where unknown. `progress` is borrowed and may be NULL. */
TmInput *tm_input_open(GInputStream *stream, goffset size, TmProgress *progress, GError **error);
void tm_input_free(TmInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmInput, tm_input_free)

/* Reads until `length` reaches `wanted` or the input ends. Moves `data`. */
gboolean tm_input_fill(TmInput *input, gsize wanted, GError **error);

static inline void tm_input_skip(TmInput *input, gsize length)
{
  input->data += length;
  input->length -= length;
  input->offset += length;
}

/* For a reader with a limit of its own. That on the ratio of compression stays. */
void tm_input_lift_size_limit(TmInput *input);

/* The unread bytes as a stream, which borrows `input`. It may be of any size. */
GInputStream *tm_input_as_stream(TmInput *input);
