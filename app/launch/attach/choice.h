/* Choosing among the running Rubies, and what to say about them. */
#pragma once

#include "launch/attach/rubies.h"

/* One process, even after its id has gone to another. The zero value is none. */
typedef struct {
  GPid pid;
  gint64 started_at;
} TmRubyChoice;

static inline TmRubyChoice tm_ruby_choice_of(const TmRunningRuby *ruby)
{
  return (TmRubyChoice){ruby->pid, ruby->started_at};
}

/* Among those of tm_running_rubies(); NULL if it has ended. */
const TmRunningRuby *tm_ruby_choice_find(TmRubyChoice choice, const GPtrArray *rubies);

/* Fails, with a sentence for the user, unless it still runs. Blocks. */
gboolean tm_ruby_choice_check(TmRubyChoice choice, GError **error);

/* Whether `text` has every word of `search`, in any letter case. */
gboolean tm_text_has_words(const char *text, const char *search);

/* Its process id, user, Ruby, workers and memory, in one line. */
char *tm_running_ruby_describe(const TmRunningRuby *ruby);

/* A word or two; empty for one that simply runs. */
const char *tm_running_ruby_state_label(const TmRunningRuby *ruby);

/* What the user can do next; borrowed. `ruby` is NULL for one that has ended. */
const char *tm_running_ruby_advice(const TmRunningRuby *ruby);
