#include "recorder/base/texts.h"

#include "recorder/base/recorder.h"
#include "recorder/base/room.h"
#include "recorder/base/spool-writer.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAX_LABELS = 5000,
  MAX_QUERIES = 20000,
  MAX_CLASSES = 20000,
  MAX_LENGTH = 2 * TM_TEXT_MAX, /* a record has room for two texts */
  INDEX_SIZE = 1 << 13,
};

typedef struct {
  uint32_t count;
  bool is_full; /* and this process has said so */
  TmText *index[INDEX_SIZE];
} Table;

static Table labels, queries, classes;
static uint32_t n_written, max_classes;

static TmText **find(Table *table, const char *text, size_t length)
{
  uint64_t hash = length, word = 0;
  size_t at = 0;
  for (; at + sizeof word <= length; at += sizeof word) {
    memcpy(&word, text + at, sizeof word);
    hash = tm_hash_words(hash, word ^ word >> 32);
  }
  memcpy(&word, text + at, length - at);
  TmText **link = &table->index[tm_hash_words(hash, word ^ word >> 32) % INDEX_SIZE];
  while (*link && (strncmp((*link)->text, text, length) != 0 || (*link)->text[length]))
    link = &(*link)->same_hash;
  return link;
}

static TmText *intern(Table *table, const char *text, size_t length, uint32_t limit)
{
  TmText **link = find(table, text, length);
  if (*link || table->count >= limit)
    return *link;
  TmText *added = tm_grow(NULL, 0, sizeof *added + length + 1);
  if (added)
    memcpy(added->text, text, length);
  table->count++;
  return *link = added;
}

static TmText *overflow(Table *table, const char *text, TmNotice notice, uint32_t limit)
{
  if (!table->is_full && table->count >= limit)
    tm_spool_notice(notice, limit, NULL);
  table->is_full = true;
  return intern(table, text, strlen(text), UINT32_MAX);
}

/* The start of the character that has the byte at `at`. */
static size_t character_start(const char *text, size_t at)
{
  for (int back = 0; back < 3 && at > 0 && (text[at] & 0xC0) == 0x80; back++)
    at--;
  return at;
}

TmText *tm_text_of_label(const char *label)
{
  size_t length = strnlen(label, TM_TEXT_MAX);
  TmText *text = intern(&labels, label, character_start(label, length), MAX_LABELS);
  return text ? text : overflow(&labels, TM_OTHER_LABELS, TM_NOTICE_LABELS_FULL, MAX_LABELS);
}

void tm_texts_prepare_classes(void)
{
  max_classes = tm_room_new(MAX_CLASSES).capacity;
}

TmText *tm_text_of_class(const char *name)
{
  size_t length = character_start(name, strnlen(name, TM_TEXT_MAX));
  TmText *text = intern(&classes, name, length, max_classes);
  return text ? text : overflow(&classes, TM_OTHER_CLASSES, TM_NOTICE_CLASSES_FULL, max_classes);
}

/* Long queries mostly begin alike, with their columns, so the end is kept too. */
TmText *tm_text_of_query(const char *text, size_t length)
{
  static const char GAP[] = " … ";
  static char shortened[MAX_LENGTH];
  length = strnlen(text, length);
  if (length > MAX_LENGTH) {
    size_t head = character_start(text, MAX_LENGTH / 2 - 8);
    size_t tail = character_start(text, length - (MAX_LENGTH / 2 - 8));
    char *end = mempcpy(mempcpy(shortened, text, head), GAP, sizeof GAP - 1);
    length = (size_t)((char *)mempcpy(end, text + tail, length - tail) - shortened);
    text = shortened;
  }
  TmText *found = intern(&queries, text, length, MAX_QUERIES);
  return found ? found
               : overflow(&queries, TM_OTHER_QUERIES, TM_NOTICE_QUERY_TEXTS_FULL, MAX_QUERIES);
}

uint32_t tm_text_number(TmText *text)
{
  if (!text->number) {
    text->number = ++n_written;
    tm_spool_write(TM_RECORD_TEXT, TM_NUMBERS(text->number), text->text,
                   text->text + strnlen(text->text, TM_TEXT_MAX));
  }
  return text->number;
}

/* It only writes where it must, since a child shares these pages with its parent. */
static void forget_numbers(Table *table)
{
  for (size_t i = 0; table->count > 0 && i < INDEX_SIZE; i++)
    for (TmText *text = table->index[i]; text; text = text->same_hash)
      if (text->number)
        text->number = 0;
  table->is_full = false;
}

void tm_texts_after_fork(void)
{
  forget_numbers(&labels);
  forget_numbers(&queries);
  forget_numbers(&classes);
  n_written = 0;
}

static void empty(Table *table)
{
  for (size_t i = 0; table->count > 0 && i < INDEX_SIZE; i++) {
    for (TmText *text = table->index[i], *next; text; text = next) {
      next = text->same_hash;
      free(text);
    }
  }
  tm_wipe(table, sizeof *table);
}

void tm_texts_stop(void)
{
  empty(&labels);
  empty(&queries);
  empty(&classes);
  n_written = 0;
}
