#include "launch/flight/tape.h"

#include <unistd.h>

TmTape *tm_tape_new(void)
{
  TmTape *tape = g_new0(TmTape, 1);
  tape->fd = -1;
  tape->backlog = g_byte_array_new();
  tape->marks = g_array_new(FALSE, TRUE, sizeof(TmTapeMark));
  g_array_set_size(tape->marks, 1);
  return tape;
}

void tm_tape_free(TmTape *tape)
{
  if (tape->fd >= 0)
    close(tape->fd);
  g_byte_array_unref(tape->backlog);
  g_array_unref(tape->marks);
  g_free(tape->shortage_text);
  g_free(tape);
}

void tm_tape_mark(TmTape *tape, TmChunkState chunk)
{
  TmTapeMark mark = {chunk.start, tape->length - chunk.length};
  g_array_append_val(tape->marks, mark);
}

guint tm_tape_find(const TmTape *tape, guint64 time)
{
  guint index = tape->marks->len - 1;
  while (index > 0 && tm_tape_mark_at(tape, index).start > time)
    index--;
  return index;
}

TmExcerpt *tm_tape_excerpt_at(const TmTape *tape, guint64 offset)
{
  guint64 backlog_start = tape->length - tape->backlog->len;
  guint64 in_file = backlog_start - MIN(offset, backlog_start);
  TmExcerpt *excerpt = tm_excerpt_new(tape->fd, offset - tape->file_start, in_file);
  guint skipped = (guint)(offset + in_file - backlog_start);
  if (skipped < tape->backlog->len)
    g_byte_array_append(excerpt->rest, tape->backlog->data + skipped, tape->backlog->len - skipped);
  return excerpt;
}

TmExcerpt *tm_tape_excerpt_since(const TmTape *tape, guint64 time)
{
  TmExcerpt *excerpt =
      tm_tape_excerpt_at(tape, tm_tape_mark_at(tape, tm_tape_find(tape, time)).offset);
  if (time < tape->short_until)
    tm_append_problem(excerpt->rest, tape->shortage, tape->shortage_text);
  return excerpt;
}
