/* Splits Ruby source just finely enough to follow its nesting. It accepts any bytes. */
#pragma once

#include <glib.h>

typedef enum {
  TM_TOKEN_END_OF_TEXT,
  TM_TOKEN_END_OF_STATEMENT,
  TM_TOKEN_KEYWORD,
  TM_TOKEN_MODIFIER, /* a keyword such as the "if" of "stop if done" */
  TM_TOKEN_WORD,
  TM_TOKEN_SYMBOL,  /* its text has no colon */
  TM_TOKEN_LITERAL, /* also a variable with a sigil, or a label */
  TM_TOKEN_MARK,    /* one character of punctuation, or "::" or "<<" */
} TmTokenKind;

typedef struct {
  TmTokenKind kind;
  const char *text; /* points into the source */
  gsize length;
} TmToken;

/* What came last, which decides whether /, %, ? and << begin a literal. */
typedef enum {
  TM_AFTER_OPERATOR,
  TM_AFTER_JUMP, /* return, break or next: a value may follow */
  TM_AFTER_NAME, /* which may be a method's, with arguments to follow */
  TM_AFTER_VALUE,
  TM_AFTER_DOT,
} TmLexerState;

enum {
  TM_MAX_HEREDOCS = 8 /* begun on one line */
};

typedef struct {
  const char *start, *at; /* NUL-ended */
  TmLexerState state;
  guint depth;                       /* of #{} */
  TmToken heredocs[TM_MAX_HEREDOCS]; /* the words that end those begun on this line */
  guint n_heredocs;
} TmRubyLexer;

TmToken tm_ruby_next_token(TmRubyLexer *lexer);

/* Where a name is due, as after "def", keywords and operators are names. It may be empty. */
TmToken tm_ruby_next_name(TmRubyLexer *lexer);

/* Passes over spaces, and over `text` if that comes next. */
gboolean tm_ruby_accept(TmRubyLexer *lexer, const char *text);

gboolean tm_token_is(TmToken token, const char *text);
