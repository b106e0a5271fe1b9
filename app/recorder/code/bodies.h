/* Reads the variables and literals of a method's or block's body. A Binding, or the methods of
 * RubyVM::InstructionSequence, would allocate. Each `code` is an instruction sequence. */
#pragma once

#include "recorder/code/values.h"

/* `probe` is a Proc with five parameters, of which the first is `_first`. Nothing else here may be
 * used unless this returns true. */
bool tm_bodies_check_layout(VALUE probe);

/* Never moves, but may come to mean another body once this one is freed. */
static inline const VALUE *tm_body_of(VALUE code)
{
  return ((const VALUE *const *)code)[2];
}

/* Parameters come first. -1 if it has no variable of that name. */
int tm_body_find_local(VALUE code, ID name);

/* The names of its variables. A hidden one's is 0, or has no text. */
const ID *tm_body_locals(VALUE code, int *count);

/* Its instructions, among which are their operands. None while it is being compiled. */
const VALUE *tm_body_words(VALUE code, size_t *count);

/* nil if the frame has no variable at `index`. */
VALUE tm_frame_local(const TmVmFrame *frame, int index);

/* The code that a block is written in; otherwise 0. */
VALUE tm_body_outer(VALUE code);

/* Visits the strings, and the sources of regular expressions, in `code` and the code inside it.
 * `visit` must not call Ruby. */
void tm_body_each_literal(VALUE code, void (*visit)(TmBytes text, bool is_regexp, void *data),
                          void *data);

/* The same for the strings in `value`, as if it were a literal of `code`. It passes over a table
 * that is not frozen. */
void tm_body_each_text_of(VALUE code, VALUE value,
                          void (*visit)(TmBytes text, bool is_regexp, void *data), void *data);
