#include "recorder/frameworks/sql/scrubber.h"

#include <stdint.h>
#include <string.h>

#define ELLIPSIS " …"

enum {
  HASH_DIGITS = 8,
  ENDING_SIZE = sizeof ELLIPSIS " #" + HASH_DIGITS,
};

typedef struct {
  char *text;
  size_t length, room;
  bool is_cut;
  uint32_t hash; /* of what was cut */
} Shape;

typedef enum {
  CLAUSE_OTHER,
  CLAUSE_INTO, /* as far as the end of its columns */
  CLAUSE_SET,
  CLAUSE_VALUES,
} Clause;

typedef struct {
  TmSqlReader reader;
  TmSqlToken last, before_last;
  Shape shape;
  Shape trusted; /* as it was before the first token that may be a string */
  Clause clause;
  size_t depth, clause_depth; /* in brackets */
  uint64_t lists;             /* a bit for each open bracket, innermost lowest: it holds a list */
} Scrubber;

static void append(Shape *shape, const char *text, size_t length, bool after_space)
{
  after_space &= shape->length > 0;
  shape->is_cut |= length + after_space > shape->room - shape->length;
  if (shape->is_cut) {
    for (size_t i = 0; i < length; i++)
      shape->hash = (shape->hash ^ (unsigned char)text[i]) * 16777619U; /* FNV-1a */
    return;
  }
  if (after_space)
    shape->text[shape->length++] = ' ';
  memcpy(shape->text + shape->length, text, length);
  shape->length += length;
}

static void finish(const Shape *shape, bool is_lost)
{
  char *end = shape->text + shape->length;
  *end = '\0';
  if (shape->is_cut || is_lost)
    end = stpcpy(end, shape->length ? ELLIPSIS : &ELLIPSIS[1]);
  if (!shape->is_cut)
    return;
  end = stpcpy(end, " #");
  for (int digit = HASH_DIGITS; digit-- > 0;)
    *end++ = "0123456789abcdef"[shape->hash >> 4 * digit & 0xf];
  *end = '\0';
}

static bool is_over(const TmSqlToken *token)
{
  return token->kind == TM_TOKEN_END || token->kind == TM_TOKEN_LOST;
}

static bool opens(const TmSqlToken *token)
{
  return tm_sql_is_sign(token, '(') || tm_sql_is_sign(token, '[');
}

static bool closes(const TmSqlToken *token)
{
  return tm_sql_is_sign(token, ')') || tm_sql_is_sign(token, ']');
}

static TmSqlToken look_ahead(TmSqlReader reader)
{
  return tm_sql_next(&reader);
}

/* SQLite takes "text" for a string unless a column has that name. So it stays only where no string
 * could stand. */
static bool must_be_name(const Scrubber *scrubber)
{
  const TmSqlToken *last = &scrubber->last;
  const TmSqlReader *reader = &scrubber->reader;
  if (tm_sql_is_sign(last, '.') || (reader->at < reader->end && *reader->at == '.') ||
      scrubber->clause == CLAUSE_INTO)
    return true;
  if (scrubber->clause == CLAUSE_SET && scrubber->depth == scrubber->clause_depth) {
    TmSqlToken next = look_ahead(*reader);
    if (tm_sql_is_sign(&next, '=') && (tm_sql_is_word(last, "SET") || tm_sql_is_sign(last, ',')))
      return true;
  }
  if (tm_sql_is_word(last, "FROM"))
    return !tm_sql_is_word(&scrubber->before_last, "DISTINCT");
  return tm_sql_is_word(last, "JOIN") || tm_sql_is_word(last, "UPDATE") ||
         tm_sql_is_word(last, "TABLE") || tm_sql_is_word(last, "AS");
}

static bool is_literal(const Scrubber *scrubber, const TmSqlToken *token)
{
  if (token->kind == TM_TOKEN_NAME_OR_STRING)
    return !must_be_name(scrubber);
  if (tm_sql_is_word(token, "NULL"))
    return !tm_sql_is_word(&scrubber->last, "IS") && !tm_sql_is_word(&scrubber->last, "NOT");
  return token->kind == TM_TOKEN_STRING || token->kind == TM_TOKEN_VALUE;
}

/* Takes a minus and its number as one token, unless it subtracts. */
static TmSqlToken next_token(TmSqlReader *reader, const TmSqlToken *last)
{
  TmSqlToken token = tm_sql_next(reader);
  if (tm_sql_is_sign(&token, '-') && last->kind == TM_TOKEN_SIGN && !closes(last) &&
      look_ahead(*reader).kind == TM_TOKEN_VALUE)
    token.kind = tm_sql_next(reader).kind;
  return token;
}

/* Passes over ", 2, 3". */
static void skip_further_values(TmSqlReader *reader)
{
  for (TmSqlReader ahead = *reader;; *reader = ahead) {
    TmSqlToken comma = tm_sql_next(&ahead);
    if (!tm_sql_is_sign(&comma, ','))
      return;
    TmSqlToken value = next_token(&ahead, &comma);
    if (value.kind != TM_TOKEN_STRING && value.kind != TM_TOKEN_VALUE &&
        value.kind != TM_TOKEN_NAME_OR_STRING && !tm_sql_is_word(&value, "NULL"))
      return;
  }
}

/* Passes over ", (2, 3), (4, 5)". Returns false if the text breaks off among them. */
static bool skip_further_rows(TmSqlReader *reader)
{
  for (TmSqlReader ahead = *reader;; *reader = ahead) {
    TmSqlToken token = tm_sql_next(&ahead);
    if (!tm_sql_is_sign(&token, ',') || (token = tm_sql_next(&ahead), !opens(&token)))
      return true;
    for (size_t depth = 1; depth > 0; depth = depth + opens(&token) - closes(&token)) {
      token = tm_sql_next(&ahead);
      if (is_over(&token))
        return false;
    }
  }
}

static bool ends_clause(const Scrubber *scrubber, const TmSqlToken *word)
{
  bool is_bracketed = scrubber->depth > scrubber->clause_depth;
  switch (scrubber->clause) {
  case CLAUSE_INTO:
    return is_bracketed ? tm_sql_is_word(word, "SELECT") : !tm_sql_is_word(&scrubber->last, "INTO");
  case CLAUSE_SET:
    return !is_bracketed && (tm_sql_is_word(word, "WHERE") || tm_sql_is_word(word, "FROM") ||
                             tm_sql_is_word(word, "RETURNING"));
  default:
    return !is_bracketed;
  }
}

static void follow_word(Scrubber *scrubber, const TmSqlToken *word)
{
  Clause clause = tm_sql_is_word(word, "INTO")     ? CLAUSE_INTO
                  : tm_sql_is_word(word, "SET")    ? CLAUSE_SET
                  : tm_sql_is_word(word, "VALUES") ? CLAUSE_VALUES
                                                   : CLAUSE_OTHER;
  if (clause != CLAUSE_OTHER || ends_clause(scrubber, word)) {
    scrubber->clause = clause;
    scrubber->clause_depth = scrubber->depth;
  }
  if (tm_sql_is_word(word, "SELECT"))
    scrubber->lists &= ~UINT64_C(1);
}

/* Returns false if the text breaks off. */
static bool follow_structure(Scrubber *scrubber, const TmSqlToken *token)
{
  if (token->kind == TM_TOKEN_WORD) {
    follow_word(scrubber, token);
  } else if (opens(token)) {
    bool is_list =
        tm_sql_is_word(&scrubber->last, "IN") || tm_sql_is_word(&scrubber->last, "ARRAY");
    scrubber->lists = scrubber->lists << 1 | is_list;
    scrubber->depth++;
  } else if (closes(token) && scrubber->depth > 0) {
    scrubber->lists >>= 1;
    scrubber->depth--;
    if (scrubber->clause == CLAUSE_INTO)
      scrubber->clause = CLAUSE_OTHER;
    if ((scrubber->lists & 1) ||
        (scrubber->clause == CLAUSE_VALUES && scrubber->depth == scrubber->clause_depth))
      return skip_further_rows(&scrubber->reader);
  }
  return true;
}

/* Returns whether the whole text could be read. */
static bool scrub(Scrubber *scrubber)
{
  for (bool may_have_met_string = false;;) {
    TmSqlToken token = next_token(&scrubber->reader, &scrubber->last);
    if (is_over(&token))
      return token.kind == TM_TOKEN_END;
    bool is_hidden = is_literal(scrubber, &token);
    append(&scrubber->shape, is_hidden ? "?" : token.text, is_hidden ? 1 : token.length,
           token.follows_space);
    if (!may_have_met_string)
      scrubber->trusted = scrubber->shape;

    const char *token_end = scrubber->reader.at;
    if (is_hidden && (scrubber->lists & 1))
      skip_further_values(&scrubber->reader);
    else if (!is_hidden && !follow_structure(scrubber, &token))
      return false;
    may_have_met_string |=
        (is_hidden && token.kind != TM_TOKEN_VALUE) || scrubber->reader.at != token_end;
    scrubber->before_last = scrubber->last;
    scrubber->last = token;
  }
}

void tm_sql_scrub(const char *sql, size_t length, TmSqlDialect dialect, char *shape, size_t size)
{
  Scrubber scrubber = {
      .reader = {sql, sql + length, dialect},
      .shape = {.text = shape, .room = size - ENDING_SIZE, .hash = 2166136261U},
  };
  scrubber.trusted = scrubber.shape;
  bool is_whole = scrub(&scrubber);
  finish(is_whole ? &scrubber.shape : &scrubber.trusted, !is_whole);
}
