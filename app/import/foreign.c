#include "import/foreign.h"

#include "core/error.h"
#include "import/decode/json.h"

#include <glib/gi18n.h>
#include <string.h>

#define IMAGE N_("This is an image, not a profile or GC data.")

static const struct {
  const char *start, *message;
} SIGNATURES[] = {
    {"\x89PNG\r\n", IMAGE},
    {"\xff\xd8\xff", IMAGE},
    {"GIF87a", IMAGE},
    {"GIF89a", IMAGE},
    {"%PDF-", N_("This is a PDF document, not a profile or GC data.")},
    {"\177ELF", N_("This is a compiled program, a library or a core dump, not a profile.")},
    {"PERFILE2", N_("This is a recording by Linux’s perf, which Tidemark reads only as folded "
                    "stacks.")},
    {"rbspy0", N_("This is rbspy’s raw recording. Convert it first: rbspy report --format "
                  "speedscope --input FILE --output OUT")},
};

static gboolean head_matches(const TmInput *input, const char *expression)
{
  g_autofree char *head = g_strndup(input->data, MIN(input->length, 2048));
  return g_regex_match_simple(expression, head, G_REGEX_RAW, 0);
}

static gboolean take_varint(const guint8 **at, const guint8 *end, guint64 *value)
{
  *value = 0;
  for (int shift = 0; *at < end && shift < 64; shift += 7) {
    *value |= (guint64)(**at & 0x7f) << shift;
    if (!(*(*at)++ & 0x80))
      return TRUE;
  }
  return FALSE;
}

/* It has no signature: every field must be one of profile.proto's, and one a sample type. */
static gboolean is_pprof(const TmInput *input)
{
  enum {
    SAMPLE_TYPE = 1,
    LAST_FIELD = 15,
    VARINT = 0,
    BYTES = 2
  };
  const guint8 *at = (const guint8 *)input->data, *end = at + input->length;
  gboolean has_sample_type = FALSE;
  for (guint64 tag = 0, size = 0; at < end; at += size) {
    if (!take_varint(&at, end, &tag) || !take_varint(&at, end, &size))
      return has_sample_type && !input->at_end;
    if (tag >> 3 < SAMPLE_TYPE || tag >> 3 > LAST_FIELD || (tag % 8 != VARINT && tag % 8 != BYTES))
      return FALSE;
    size = tag % 8 == BYTES ? size : 0;
    if (size > (guint64)(end - at))
      return has_sample_type && !input->at_end;
    has_sample_type |= tag >> 3 == SAMPLE_TYPE && size == 4 && at[0] == 0x08 && at[2] == 0x10;
  }
  return has_sample_type;
}

static gboolean has_both(const TmValue *map, const char *key, const char *other)
{
  return tm_value_get(map, key) && tm_value_get(map, other);
}

static const char *describe_json(const TmValue *first)
{
  if (tm_value_get(first, "traceEvents") || has_both(tm_value_at(first, 0), "ph", "pid"))
    return _("This is a Chrome trace, which Tidemark does not read. Perfetto opens it.");
  if (tm_value_get(tm_value_at(tm_value_get(first, "nodes"), 0), "callFrame"))
    return _("This is a .cpuprofile, which Tidemark does not read. speedscope opens it, and can "
             "export it in a form that Tidemark reads.");
  return NULL;
}

static const char *describe(const TmInput *input)
{
  for (gsize i = 0; i < G_N_ELEMENTS(SIGNATURES); i++)
    if (g_str_has_prefix(input->data, SIGNATURES[i].start))
      return _(SIGNATURES[i].message);
  if (head_matches(input, "^\\s*(<[?!][^>]*>\\s*)*<svg[\\s>]"))
    return _(IMAGE);
  if (head_matches(input, "^# callgrind format|^((version|creator|pid|cmd|part|desc|positions):"
                          ".*\\s+)*events: .*\\s+(.*\\n)*?f[ln]="))
    return _("This is a Callgrind profile, which Tidemark does not read. KCachegrind opens it.");
  if (is_pprof(input))
    return _("This is a pprof profile, which Tidemark does not read. “go tool pprof” opens it.");

  /* JSON further down may be one entry of a log that holds GC data too. */
  if (!strchr("[{", input->data[strspn(input->data, " \t\r\n")]))
    return NULL;
  g_autoptr(TmValueTree) document = tm_json_read_prefix(input->data, input->length);
  return document ? describe_json(tm_value_at(tm_value_tree_finish(document), 0)) : NULL;
}

gboolean tm_check_not_foreign(const TmInput *input, GError **error)
{
  const char *message = describe(input);
  if (message)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, message);
  return !message;
}
