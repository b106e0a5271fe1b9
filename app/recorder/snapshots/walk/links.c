#include "recorder/snapshots/walk/links.h"

#include "recorder/base/names.h"
#include "recorder/code/bodies.h"
#include "recorder/snapshots/walk/packer.h"
#include "recorder/snapshots/walk/scratch.h"

typedef struct {
  TmHeapLinkKind kind;
  VALUE symbol; /* or 0 */
  const char *text;
} Link;

/* Tags in the map, beside the kinds. */
enum {
  IN_DOUBT = TM_N_LINK_KINDS,
  IN_CODE,
};

static TM_LIST_OF(Link) links;
static TM_LIST_OF(VALUE) bodies;
static TmMap numbers, words;

static uint32_t add(Link link)
{
  return (uint32_t)TM_LIST_ADD(links, link);
}

void tm_links_start(void)
{
  add((Link){TM_LINK_INTERNAL});
  add((Link){TM_LINK_CLASS});
  add((Link){TM_LINK_ELEMENT});
  add((Link){TM_LINK_KEY});
}

static bool is_static(VALUE symbol)
{
  return (symbol & 0xff) == RUBY_STATIC_SYMBOL_TAG;
}

/* String#to_sym makes dynamic symbols. Thread#[]= makes a static one of a String, so there any
 * could be data. */
static bool may_be_data(const Link *link)
{
  return link->symbol && (link->kind == TM_LINK_THREAD_LOCAL ||
                          ((link->kind == TM_LINK_VARIABLE || link->kind == TM_LINK_MEMBER) &&
                           !is_static(link->symbol)));
}

/* The operand by which an instruction would name it. */
static VALUE word_for(const Link *link)
{
  return link->kind == TM_LINK_VARIABLE ? rb_sym2id(link->symbol) : link->symbol;
}

static void tag_word(VALUE word, uint32_t tag)
{
  if (!tm_map_get(&words, word, tag))
    tm_map_add(&words, word, tag, true);
}

static uint32_t number_of(Link link, uintptr_t key)
{
  uint32_t number = tm_map_get(&numbers, key, link.kind);
  if (number)
    return number;
  if (may_be_data(&link))
    tag_word(word_for(&link), IN_DOUBT);
  return tm_map_add(&numbers, key, link.kind, add(link));
}

uint32_t tm_link_named(TmHeapLinkKind kind, VALUE symbol)
{
  return tm_is_symbol(symbol) ? number_of((Link){kind, symbol}, symbol) : TM_PLAIN_LINK;
}

uint32_t tm_link_with_text(TmHeapLinkKind kind, const char *text)
{
  /* An odd key, which no symbol is. */
  return number_of((Link){kind, 0, text}, 2 * (uintptr_t)text + 1);
}

void tm_links_note_code(VALUE code)
{
  TM_LIST_ADD(bodies, code);
}

void tm_links_note_constant(VALUE value)
{
  if (is_static(value))
    tag_word(value, IN_CODE);
}

static void search_code(void)
{
  for (size_t i = 0; i < bodies.count; i++) {
    size_t count;
    const VALUE *code = tm_body_words(bodies.rows[i], &count);
    for (size_t at = 0; at < count; at++)
      if (tm_map_get(&words, code[at], IN_DOUBT))
        tag_word(code[at], IN_CODE);
  }
}

static const char *name_of(const Link *link)
{
  if (may_be_data(link) && !tm_map_get(&words, word_for(link), IN_CODE))
    return link->kind == TM_LINK_VARIABLE ? "@…" : "…";
  return link->symbol ? tm_name_of_string(rb_sym2str(link->symbol)) : link->text;
}

void tm_links_pack(void)
{
  search_code();
  for (size_t i = TM_PLAIN_LINK + 1; i < links.count; i++)
    tm_pack_link(links.rows[i].kind, name_of(&links.rows[i]));
}
