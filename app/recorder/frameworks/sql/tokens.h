/* Splits SQL into tokens. Uses libc alone, and reads no byte outside the text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  TM_SQL_UNKNOWN, /* whatever some database takes for a literal or a comment is one */
  TM_SQL_POSTGRES,
  TM_SQL_MYSQL,
  TM_SQL_SQLITE,
} TmSqlDialect;

typedef enum {
  TM_TOKEN_END,
  TM_TOKEN_LOST, /* from here on, what lies inside quotes cannot be told from what lies outside */
  TM_TOKEN_WORD,
  TM_TOKEN_NAME,           /* in quotes that can only hold a name */
  TM_TOKEN_NAME_OR_STRING, /* in double quotes, where only the database's schema tells which */
  TM_TOKEN_STRING,
  TM_TOKEN_VALUE, /* a number, a boolean or a placeholder */
  TM_TOKEN_SIGN,  /* one byte of punctuation */
} TmSqlTokenKind;

typedef struct {
  TmSqlTokenKind kind;
  const char *text;
  size_t length;
  bool follows_space; /* or a comment */
} TmSqlToken;

/* A copy reads ahead. */
typedef struct {
  const char *at, *end;
  TmSqlDialect dialect;
} TmSqlReader;

TmSqlToken tm_sql_next(TmSqlReader *reader);

/* `word` is in capitals. */
static inline bool tm_sql_is_word(const TmSqlToken *token, const char *word)
{
  if (token->kind != TM_TOKEN_WORD || token->length != __builtin_strlen(word))
    return false;
  for (size_t i = 0; i < token->length; i++)
    if ((token->text[i] & ~0x20) != word[i])
      return false;
  return true;
}

static inline bool tm_sql_is_sign(const TmSqlToken *token, char sign)
{
  return token->kind == TM_TOKEN_SIGN && token->text[0] == sign;
}
