#include "recorder/frameworks/sql/tokens.h"

#include <string.h>

typedef enum {
  BACKSLASH_IS_TEXT,
  BACKSLASH_ESCAPES,
  BACKSLASH_MAY_ESCAPE,
} Backslash;

/* 0 past the end. */
static unsigned char peek(const TmSqlReader *reader, size_t ahead)
{
  return ahead < (size_t)(reader->end - reader->at) ? (unsigned char)reader->at[ahead] : 0;
}

static bool is_digit(unsigned char byte)
{
  return byte >= '0' && byte <= '9';
}

static bool is_letter(unsigned char byte)
{
  return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' || byte >= 0x80;
}

static bool is_alphanumeric(unsigned char byte)
{
  return is_letter(byte) || is_digit(byte);
}

static bool is_space(unsigned char byte)
{
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool may_be(const TmSqlReader *reader, TmSqlDialect dialect)
{
  return reader->dialect == dialect || reader->dialect == TM_SQL_UNKNOWN;
}

static bool at_line_comment(const TmSqlReader *reader)
{
  if (peek(reader, 0) == '#')
    return may_be(reader, TM_SQL_MYSQL);
  return peek(reader, 0) == '-' && peek(reader, 1) == '-' &&
         (reader->dialect != TM_SQL_MYSQL || peek(reader, 2) <= ' ');
}

static void skip_block_comment(TmSqlReader *reader)
{
  size_t depth = 0;
  do {
    bool opens = peek(reader, 0) == '/' && peek(reader, 1) == '*' &&
                 (depth == 0 || may_be(reader, TM_SQL_POSTGRES));
    bool closes = peek(reader, 0) == '*' && peek(reader, 1) == '/';
    depth = depth + opens - closes;
    reader->at += opens || closes ? 2 : 1;
  } while (depth > 0 && reader->at < reader->end);
}

static void skip_spaces_and_comments(TmSqlReader *reader)
{
  for (;;) {
    if (is_space(peek(reader, 0))) {
      reader->at++;
    } else if (at_line_comment(reader)) {
      const char *newline = memchr(reader->at, '\n', (size_t)(reader->end - reader->at));
      reader->at = newline ? newline : reader->end;
    } else if (peek(reader, 0) == '/' && peek(reader, 1) == '*') {
      skip_block_comment(reader);
    } else {
      return;
    }
  }
}

/* A word that touches the closing quote suggests that it was really an opening one. */
static TmSqlTokenKind read_quoted(TmSqlReader *reader, Backslash backslash, TmSqlTokenKind kind)
{
  char quote = *reader->at++;
  while (reader->at < reader->end) {
    char byte = *reader->at++;
    if (byte == '\\' && backslash != BACKSLASH_IS_TEXT && reader->at < reader->end) {
      if (backslash == BACKSLASH_MAY_ESCAPE && *reader->at == quote)
        break;
      reader->at++;
    } else if (byte == quote) {
      if (peek(reader, 0) != quote)
        return is_alphanumeric(peek(reader, 0)) ? TM_TOKEN_LOST : kind;
      reader->at++;
    }
  }
  return TM_TOKEN_LOST;
}

static Backslash usual_backslash(const TmSqlReader *reader)
{
  if (reader->dialect == TM_SQL_UNKNOWN)
    return BACKSLASH_MAY_ESCAPE;
  return reader->dialect == TM_SQL_MYSQL ? BACKSLASH_ESCAPES : BACKSLASH_IS_TEXT;
}

static TmSqlTokenKind read_double_quoted(TmSqlReader *reader)
{
  TmSqlTokenKind kind = reader->dialect == TM_SQL_POSTGRES ? TM_TOKEN_NAME
                        : reader->dialect == TM_SQL_MYSQL  ? TM_TOKEN_STRING
                                                           : TM_TOKEN_NAME_OR_STRING;
  return read_quoted(reader, usual_backslash(reader), kind);
}

/* $1, or $tag$text$tag$. */
static TmSqlTokenKind read_dollar(TmSqlReader *reader)
{
  const char *tag = reader->at++;
  while (is_alphanumeric(peek(reader, 0)))
    reader->at++;
  if (peek(reader, 0) != '$')
    return TM_TOKEN_VALUE;
  size_t length = (size_t)(++reader->at - tag);
  const char *closing = memmem(reader->at, (size_t)(reader->end - reader->at), tag, length);
  if (!closing)
    return TM_TOKEN_LOST;
  reader->at = closing + length;
  return TM_TOKEN_STRING;
}

/* Takes letters too, for 0xFF, 1e-5 and 1_000. */
static TmSqlTokenKind read_number(TmSqlReader *reader)
{
  for (reader->at++;; reader->at++) {
    unsigned char byte = peek(reader, 0);
    bool signs_exponent =
        (byte == '-' || byte == '+') && (reader->at[-1] | 0x20) == 'e' && is_digit(peek(reader, 1));
    if (!is_alphanumeric(byte) && byte != '.' && !signs_exponent)
      return TM_TOKEN_VALUE;
  }
}

/* Or a string with a prefix, such as E'', x'' or _utf8''. */
static TmSqlTokenKind read_word(TmSqlReader *reader)
{
  TmSqlToken word = {.kind = TM_TOKEN_WORD, .text = reader->at};
  while (is_alphanumeric(peek(reader, 0)) || peek(reader, 0) == '$')
    reader->at++;
  word.length = (size_t)(reader->at - word.text);
  if (peek(reader, 0) != '\'')
    return tm_sql_is_word(&word, "TRUE") || tm_sql_is_word(&word, "FALSE") ? TM_TOKEN_VALUE
                                                                           : TM_TOKEN_WORD;
  if (tm_sql_is_word(&word, "Q") || tm_sql_is_word(&word, "NQ"))
    return TM_TOKEN_LOST; /* Oracle's, with delimiters of the writer's choice */
  if (word.length > 1 && word.text[0] != '_')
    return TM_TOKEN_WORD;
  bool escapes = tm_sql_is_word(&word, "E") && reader->dialect == TM_SQL_POSTGRES;
  return read_quoted(reader, escapes ? BACKSLASH_ESCAPES : usual_backslash(reader),
                     TM_TOKEN_STRING);
}

static TmSqlTokenKind read_token(TmSqlReader *reader)
{
  unsigned char byte = peek(reader, 0);
  if (is_letter(byte))
    return read_word(reader);
  if (is_digit(byte) || (byte == '.' && is_digit(peek(reader, 1))))
    return read_number(reader);
  switch (byte) {
  case '\'':
    return read_quoted(reader, usual_backslash(reader), TM_TOKEN_STRING);
  case '"':
    return read_double_quoted(reader);
  case '`':
    return read_quoted(reader, BACKSLASH_IS_TEXT, TM_TOKEN_NAME);
  case '$':
    return read_dollar(reader);
  case '?':
    do
      reader->at++;
    while (is_digit(peek(reader, 0)));
    return TM_TOKEN_VALUE;
  default:
    reader->at++;
    /* These belong inside quotes, or to an encoding such as UTF-16. */
    return byte < ' ' || byte == '\\' || byte == 0x7f ? TM_TOKEN_LOST : TM_TOKEN_SIGN;
  }
}

TmSqlToken tm_sql_next(TmSqlReader *reader)
{
  const char *before = reader->at;
  skip_spaces_and_comments(reader);
  TmSqlToken token = {.text = reader->at, .follows_space = reader->at > before};
  if (reader->at < reader->end)
    token.kind = read_token(reader);
  token.length = (size_t)(reader->at - token.text);
  return token;
}
