#include "import/heap/dump-scanner.h"

#include "core/gc-table.h"
#include "import/decode/bounds.h"
#include "import/decode/number.h"

#include <string.h>

/* This much is in view as a field or a reference begins, so no name that is kept can be longer. */
#define WINDOW (TM_BLOCK_SIZE / 8)
#define LONGEST_KEY 32
#define MAX_OBJECT_BYTES (G_GUINT64_CONSTANT(1) << 37) /* so that no sum overflows */

/* Each function that returns a place returns NULL where the text is not as it should be, and leaves
 * in `stop` how far it was read. */
typedef struct {
  TmInput *input;
  const char *end, *stop;
  TmDumpNames *names;
  TmAddresses *references;
  GError **error;
  gboolean failed;
} Scanner;

static const char *give_up(Scanner *scanner, const char *at)
{
  scanner->stop = at;
  return NULL;
}

/* After a failure the text seems to end. */
static const char *move_window(Scanner *scanner, const char *at)
{
  TmInput *input = scanner->input;
  tm_input_skip(input, at - input->data);
  if (!scanner->failed && input->offset > TM_MAX_DUMP_BYTES)
    scanner->failed = !tm_refuse(TM_LIMIT_DUMP_SIZE, scanner->error);
  if (!scanner->failed && scanner->references->length > TM_MAX_DUMP_REFERENCES)
    scanner->failed = !tm_refuse(TM_LIMIT_DUMP_REFERENCES, scanner->error);
  scanner->failed = scanner->failed || !tm_input_fill(input, 2 * WINDOW, scanner->error);
  scanner->end = input->data + input->length;
  return input->data;
}

static inline gboolean has_more(const Scanner *scanner)
{
  return !scanner->input->at_end && !scanner->failed;
}

static inline const char *keep_in_view(Scanner *scanner, const char *at)
{
  return G_UNLIKELY(scanner->end - at < WINDOW) && has_more(scanner) ? move_window(scanner, at)
                                                                     : at;
}

static inline const char *skip_spaces(const char *at)
{
  while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
    at++;
  return at;
}

/* The first quote in 16 bytes, or NULL. Keys and most texts are so short that this is faster than a
 * loop or a call. */
static inline const char *find_near_quote(const char *at)
{
  const guint64 ones = 0x0101010101010101;
  for (int half = 0; half < 2; half++, at += 8) {
    guint64 word;
    memcpy(&word, at, sizeof word);
    word = GUINT64_FROM_LE(word) ^ ones * '"';
    guint64 zeros = (word - ones) & ~word & ones << 7;
    if (zeros)
      return at + __builtin_ctzll(zeros) / 8;
  }
  return NULL;
}

/* Where Ruby's own spacing, `, "key":`, is at `at`: the key's closing quote. Else NULL. */
static inline const char *match_usual_key(const Scanner *scanner, const char *at)
{
  if (scanner->end - at < WINDOW / 2 || memcmp(at, ", \"", 3) != 0 || at[3] < 'a')
    return NULL;
  const char *quote = find_near_quote(at + 3);
  return quote && quote[1] == ':' && quote[2] > ' ' ? quote : NULL;
}

/* Returns the closing quote of the key whose text begins at `at`, or NULL. */
static inline const char *find_key_end(const char *at)
{
  const char *start = at;
  while ((*at >= '_' && *at <= 'z') || (*at >= '0' && *at <= '9'))
    at++;
  return *at == '"' && at > start && at - start <= LONGEST_KEY && *skip_spaces(at + 1) == ':'
             ? at
             : NULL;
}

/* Backslashes cannot be trusted, so a quote ends a text only if a key or the line's end follows.
 * Within an escaped text, neither can. */
static inline gboolean ends_text(const Scanner *scanner, const char *quote)
{
  const char *next = skip_spaces(quote + 1);
  if (*next == ',') {
    next = skip_spaces(next + 1);
    return *next == '"' && find_key_end(next + 1);
  }
  if (*next != '}')
    return FALSE;
  next += 1 + strspn(next + 1, " \t,]");
  return next == scanner->end || *next == '\n' || *next == '\r';
}

/* `at` follows an opening quote. Returns the closing one. Only a text that is not kept may move the
 * window. */
static const char *find_text_end(Scanner *scanner, const char *at, gboolean is_kept)
{
  for (;;) {
    const char *quote = memchr(at, '"', scanner->end - at);
    if (G_UNLIKELY(!quote || scanner->end - quote < WINDOW / 2) && !is_kept && has_more(scanner)) {
      const char *resume = quote ? quote : scanner->end;
      gsize behind = MIN(resume - at, 2);
      at = move_window(scanner, resume - behind);
      continue;
    }
    if (!quote)
      return give_up(scanner, scanner->end);
    if (quote - at >= 2 && quote[-1] == '{' && quote[-2] == '\n')
      return give_up(scanner, quote - 2);
    if (ends_text(scanner, quote))
      return quote;
    at = quote + 1;
  }
}

static inline const char *find_usual_text_end(Scanner *scanner, const char *at, gboolean is_kept)
{
  const char *quote = scanner->end - at >= WINDOW / 2 ? find_near_quote(at) : NULL;
  return quote && match_usual_key(scanner, quote + 1) ? quote : find_text_end(scanner, at, is_kept);
}

static const char *skip_brackets(Scanner *scanner, const char *at)
{
  const char *close = *at == '{' ? memchr(at, '}', MIN(scanner->end - at, WINDOW)) : NULL;
  if (close && !memchr(at + 1, '{', close - at))
    return close + 1;
  for (gsize depth = 0;; at += 1 + strcspn(at + 1, "{}[]\n")) {
    if (!*at || (at[0] == '\n' && at[1] == '{'))
      return give_up(scanner, at);
    depth += *at == '{' || *at == '[';
    if ((*at == '}' || *at == ']') && --depth == 0)
      return at + 1;
  }
}

static inline const char *skip_value(Scanner *scanner, const char *at)
{
  if (*at == '"') {
    at = find_usual_text_end(scanner, at + 1, FALSE);
    return at ? at + 1 : NULL;
  }
  if (*at == '{' || *at == '[')
    return skip_brackets(scanner, at);
  while (*at > ' ' && *at != ',' && *at != '}')
    at++;
  return at;
}

static const char *read_name(Scanner *scanner, const char *at, guint32 *name)
{
  if (*at != '"')
    return skip_value(scanner, at);
  const char *quote = find_usual_text_end(scanner, at + 1, TRUE);
  if (!quote)
    return NULL;
  *name = tm_dump_names_intern(scanner->names, at + 1, quote - at - 1);
  return quote + 1;
}

/* Each digit's value and one. */
static const guint8 HEX[256] = {
    ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
    12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
};

/* Old Rubies use printf's %p, which writes "(nil)", and on Windows has no "0x". */
static inline const char *read_address(Scanner *scanner, const char *at, guint64 *address)
{
  *address = 0;
  if (*at != '"')
    return *at == 'n' ? skip_value(scanner, at) : give_up(scanner, at);
  at += at[1] == '0' && at[2] == 'x' ? 3 : 1;
  guint64 value = 0;
  for (guint digit; (digit = HEX[(guchar)*at]); at++)
    value = (value << 4) + digit - 1;
  if (G_UNLIKELY(*at != '"'))
    return g_str_has_prefix(at, "(nil)\"") ? at + strlen("(nil)\"") : give_up(scanner, at);
  *address = value;
  return at + 1;
}

/* A negative number, which Ruby writes as a huge one too, leaves `number` as it is. */
static inline const char *read_number(Scanner *scanner, const char *at, guint64 limit,
                                      guint64 *number)
{
  const char *start = at;
  guint64 value = 0;
  for (; (guint)(*at - '0') < 10; at++)
    value = MIN(value * 10 + (guint)(*at - '0'), limit);
  if (G_UNLIKELY(at == start || (*at != ',' && *at != '}'))) {
    double written = -1;
    tm_read_number(start + (*start == '"'), &written);
    value = written >= 0 && written < (double)limit ? (guint64)written : limit;
    at = skip_value(scanner, start);
  }
  if (value < limit)
    *number = value;
  return at;
}

static inline const char *read_count(Scanner *scanner, const char *at, guint32 *count)
{
  guint64 number = *count;
  at = read_number(scanner, at, G_MAXINT32, &number);
  *count = (guint32)number;
  return at;
}

static const char *read_references(Scanner *scanner, const char *at)
{
  if (*at != '[')
    return skip_value(scanner, at);
  at = skip_spaces(at + 1);
  while (*at != ']') {
    guint64 address = 0;
    if (!(at = read_address(scanner, at, &address)))
      return NULL;
    tm_addresses_add(scanner->references, address);
    at = skip_spaces(keep_in_view(scanner, at));
    if (*at == ',')
      at = skip_spaces(at + 1);
    else if (*at != ']')
      return give_up(scanner, at);
  }
  return at + 1;
}

static inline const char *read_value(Scanner *scanner, const char *key, gsize length,
                                     const char *at, TmDumpEntry *entry)
{
#define IS(name) (length == sizeof name - 1 && memcmp(key, name, sizeof name - 1) == 0)
  /* A second type is that of another entry, written where this one was cut. */
  if (IS("type"))
    return entry->type == TM_NONE ? read_name(scanner, at, &entry->type) : give_up(scanner, at);
  if (IS("address"))
    return read_address(scanner, at, &entry->address);
  if (IS("class"))
    return read_address(scanner, at, &entry->class_address);
  if (IS("references"))
    return read_references(scanner, at);
  if (IS("memsize")) {
    entry->has_bytes = true;
    return read_number(scanner, at, MAX_OBJECT_BYTES, &entry->bytes);
  }
  if (IS("file"))
    return read_name(scanner, at, &entry->file);
  if (IS("line"))
    return read_count(scanner, at, &entry->line);
  if (IS("generation"))
    return read_count(scanner, at, &entry->generation);
  if (IS("imemo_type") || IS("struct") || IS("root"))
    return read_name(scanner, at, &entry->detail);
  if (IS("name"))
    return read_name(scanner, at, &entry->name);
  if (IS("real_class_name"))
    return read_name(scanner, at, &entry->real_class_name);
  if (IS("superclass"))
    return read_address(scanner, at, &entry->superclass);
  entry->is_singleton |= IS("singleton") && *at == 't';
  return skip_value(scanner, at);
#undef IS
}

/* `at` is at the opening brace. */
static const char *read_entry(Scanner *scanner, const char *at, TmDumpEntry *entry)
{
  do {
    at = keep_in_view(scanner, at);
    const char *key, *key_end = match_usual_key(scanner, at);
    if (G_LIKELY(key_end)) {
      key = at + 2;
      at = key_end + 2;
    } else {
      key = skip_spaces(at + 1);
      if (*key != '"' || !(key_end = find_key_end(key + 1)))
        return give_up(scanner, key);
      at = skip_spaces(skip_spaces(key_end + 1) + 1);
    }
    if (!(at = read_value(scanner, key + 1, key_end - key - 1, at, entry)))
      return NULL;
    if (*at != ',')
      at = skip_spaces(keep_in_view(scanner, at));
  } while (*at == ',');
  return *at == '}' ? at + 1 : give_up(scanner, at);
}

/* Returns the end of the line, or of the input. */
static const char *skip_line(Scanner *scanner, const char *at)
{
  for (;;) {
    const char *line_end = memchr(at, '\n', scanner->end - at);
    if (line_end || !has_more(scanner))
      return line_end ? line_end : scanner->end;
    at = move_window(scanner, scanner->end);
  }
}

/* Between entries, which a script may have made into one list. */
static inline const char *skip_gap(const char *at)
{
  while (*(at = skip_spaces(at)) == ',' || *at == '[' || *at == ']')
    at++;
  return at;
}

static TmScanResult scan(Scanner *scanner, TmDumpEntry *entry)
{
  const char *at = scanner->input->data;
  while ((at = skip_gap(keep_in_view(scanner, at))) == scanner->end && has_more(scanner))
    continue;
  scanner->stop = at = keep_in_view(scanner, at);
  if (at == scanner->end)
    return TM_SCAN_END;
  if (*at != '{') {
    scanner->stop = skip_line(scanner, at);
    return TM_SCAN_OTHER_TEXT;
  }

  if ((at = read_entry(scanner, at, entry))) {
    scanner->stop = at;
    gboolean is_ours = entry->type != TM_NONE && (entry->address || entry->type == TM_DUMP_ROOT);
    return is_ours ? TM_SCAN_ENTRY : TM_SCAN_OTHER_TEXT;
  }
  /* Where a line stops early, the next may have been reached. */
  if (*scanner->stop != '{')
    scanner->stop = skip_line(scanner, scanner->stop);
  return scanner->stop == scanner->end && !has_more(scanner) ? TM_SCAN_CUT : TM_SCAN_DAMAGED;
}

TmScanResult tm_dump_scan(TmInput *input, TmDumpNames *names, TmDumpEntry *entry,
                          TmAddresses *references, GError **error)
{
  Scanner scanner = {input, input->data + input->length, NULL, names, references, error};
  *entry = (TmDumpEntry){.type = TM_NONE,
                         .detail = TM_NONE,
                         .name = TM_NONE,
                         .real_class_name = TM_NONE,
                         .file = TM_NONE,
                         .generation = TM_NONE};
  TmScanResult result = scan(&scanner, entry);
  tm_input_skip(input, scanner.stop - input->data);
  return scanner.failed ? TM_SCAN_FAILED : result;
}
