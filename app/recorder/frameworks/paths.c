#include "recorder/frameworks/paths.h"

#include <stdint.h>
#include <string.h>

enum {
  WORD_SLOTS = 1 << 12,
  MAX_WORD_LENGTH = 40,
  MIN_KEY_LENGTH = 16,
  MAX_SEGMENTS = 5,
};

typedef enum {
  NOWHERE,
  FIRST_ONLY,
  ANYWHERE,
} Place;

/* Only the pages that are used take memory. */
static struct Word {
  char text[MAX_WORD_LENGTH];
  uint8_t length, place;
} words[WORD_SLOTS];
static size_t n_words;

static bool is_between(char byte, char first, char last)
{
  return byte >= first && byte <= last;
}

static bool is_plain(char byte)
{
  return is_between(byte, 'a', 'z') || byte == '_' || byte == '-';
}

static bool is_word_byte(char byte)
{
  return is_plain(byte) || is_between(byte, 'A', 'Z') || is_between(byte, '0', '9') || byte == '.';
}

static size_t span(const char *text, const char *end, bool (*accepts)(char byte))
{
  const char *at = text;
  while (at < end && accepts(*at))
    at++;
  return (size_t)(at - text);
}

static bool is_in_segment(char byte)
{
  return byte != '/';
}

/* A webhook is often mounted at a secret. */
static bool looks_like_key(const char *text, size_t length)
{
  size_t n_digits = 0, n_capitals = 0;
  for (size_t i = 0; i < length; i++) {
    n_digits += is_between(text[i], '0', '9');
    n_capitals += is_between(text[i], 'A', 'Z');
  }
  return length >= MIN_KEY_LENGTH && (n_digits >= 3 || n_digits + n_capitals > length / 3);
}

/* The word's own slot, or the free one for it. */
static struct Word *slot_of(const char *text, size_t length)
{
  size_t at = 0;
  for (size_t i = 0; i < length; i++)
    at = at * 31 + (unsigned char)text[i];
  for (;; at++) {
    struct Word *word = &words[at % WORD_SLOTS];
    if (!word->place || (word->length == length && memcmp(word->text, text, length) == 0))
      return word;
  }
}

static void learn_word(const char *text, size_t length, Place place)
{
  if (length == 0 || length > MAX_WORD_LENGTH || looks_like_key(text, length))
    return;
  struct Word *word = slot_of(text, length);
  if (word->place >= place || (!word->place && n_words >= WORD_SLOTS / 4 * (1 + (size_t)place)))
    return;
  n_words += !word->place;
  memcpy(word->text, text, length);
  word->length = (uint8_t)length;
  word->place = place;
}

static void learn_words(const char *at, const char *end)
{
  while (at < end) {
    size_t length = span(at, end, is_word_byte);
    learn_word(at, length, ANYWHERE);
    at += length + (at + length < end);
  }
}

/* Escapes and classes of characters are no words, but an escaped dot is part of one. */
static void learn_regexp(const char *at, const char *end)
{
  char plain[TM_PATH_LABEL_SIZE];
  size_t length = 0;
  for (bool in_brackets = false; at < end && length < sizeof plain; at++) {
    bool is_escaped = *at == '\\' && at + 1 < end;
    at += is_escaped;
    if (!is_escaped && strchr("[]{}<>", *at))
      in_brackets = strchr("[{<", *at);
    bool is_literal = is_escaped ? *at == '.' || *at == '-' : *at != '.';
    plain[length++] = is_literal && !in_brackets ? *at : ' ';
  }
  learn_words(plain, plain + length);
}

static bool is_capital(char byte)
{
  return is_between(byte, 'A', 'Z');
}

static bool is_in_path(char byte)
{
  return (unsigned char)byte > ' ' && byte != '?';
}

void tm_paths_learn(const char *text, size_t length, TmPathOrigin origin)
{
  const char *end = text + length;
  if (origin == TM_PATH_IN_REGEXP) {
    if (memchr(text, '/', length))
      learn_regexp(text, end);
    return;
  }
  size_t verb_length = span(text, end, is_capital); /* as in "GET /users" */
  if (verb_length > 0 && verb_length < length && text[verb_length] == ' ')
    text += verb_length + 1;
  bool is_path = text < end && *text == '/';
  if (is_path && origin == TM_PATH_IN_APP) {
    learn_words(text, text + span(text, end, is_in_path));
  } else if (is_path || origin == TM_PATH_IN_APP) {
    /* Routers also compare single segments. */
    const char *word = text + is_path, *word_end = word + span(word, end, is_plain);
    if (word_end == end || (is_path && *word_end == '/'))
      learn_word(word, (size_t)(word_end - word), FIRST_ONLY);
  }
}

static void add(TmPathLabel *label, const char *text, size_t length)
{
  if (length >= sizeof label->text - label->length)
    return;
  memcpy(label->text + label->length, text, length);
  label->length += length;
  label->text[label->length] = '\0';
}

void tm_path_label_add_text(TmPathLabel *label, const char *text)
{
  add(label, text, strlen(text));
}

void tm_path_label_add_verb(TmPathLabel *label, const char *verb, size_t length)
{
  static const char *const VERBS[] = {
      "GET",     "POST",  "PUT",      "PATCH",     "DELETE", "HEAD",   "OPTIONS",
      "CONNECT", "TRACE", "QUERY",    "MKCOL",     "LINK",   "UNLINK", "COPY",
      "MOVE",    "LOCK",  "PROPFIND", "PROPPATCH", "UNLOCK",
  };
  for (size_t i = 0; i < sizeof VERBS / sizeof *VERBS; i++) {
    if (strlen(VERBS[i]) == length && memcmp(VERBS[i], verb, length) == 0) {
      add(label, verb, length);
      return;
    }
  }
  tm_path_label_add_text(label, "OTHER");
}

static void add_segment(TmPathLabel *label, const char *text, size_t length, bool is_first)
{
  bool is_known = label->n_segments < MAX_SEGMENTS && length <= MAX_WORD_LENGTH &&
                  slot_of(text, length)->place >= (is_first ? FIRST_ONLY : ANYWHERE);
  if (!is_known && label->n_segments > 0 && label->text[label->length - 1] == '*')
    return;
  label->n_segments++;
  add(label, "/", 1);
  add(label, is_known ? text : "*", is_known ? length : 1);
}

void tm_path_label_add_path(TmPathLabel *label, const char *path, size_t length)
{
  bool is_first = true;
  for (size_t at = 0, segment; at < length; at += segment + 1) {
    segment = span(path + at, path + length, is_in_segment);
    if (segment > 0)
      add_segment(label, path + at, segment, is_first);
    is_first &= segment == 0;
  }
}

void tm_path_label_add_route(TmPathLabel *label, const char *route, size_t length)
{
  for (size_t at = 0, segment; at < length; at += segment + 1) {
    segment = span(route + at, route + length, is_in_segment);
    size_t word = span(route + at, route + length, is_word_byte);
    bool is_pattern = word < segment && (word == 0 || !strchr(":=+~%", route[at + word]));
    bool is_hidden = !is_pattern && looks_like_key(route + at, segment);
    add(label, is_hidden ? "*" : route + at, is_hidden ? 1 : segment);
    add(label, "/", at + segment < length);
  }
}
