/* Each line is a stack, outermost first and divided by semicolons, then a space and a weight. */
#include "import/profiles/profiles.h"

#include "core/units.h"
#include "import/decode/bounds.h"
#include "import/decode/number.h"
#include "import/gc/gc-import.h"
#include "import/profiles/live-frames.h"
#include "import/profiles/profile-parts.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_WEIGHT 1e15

typedef struct {
  TmSession *session;
  GHashTable *locations; /* by name, from 1 */
  guint32 root;
  TmTally skipped;
} Reader;

/* Returns where the stack ends, or NULL if the line is not one. */
static const char *find_weight(const char *line, const char *end, double *weight)
{
  while (end > line && g_ascii_isspace(end[-1]))
    end--;
  const char *number = end;
  while (number > line && !g_ascii_isspace(number[-1]))
    number--;
  const char *stack_end = number;
  while (stack_end > line && g_ascii_isspace(stack_end[-1]))
    stack_end--;
  gboolean valid = stack_end > line && tm_read_number(number, weight) == end && *weight >= 0 &&
                   *weight <= MAX_WEIGHT && stack_end[-1] != ',';
  return valid ? stack_end : NULL;
}

static gboolean is_blank_or_comment(const char *line, const char *end)
{
  return line + strspn(line, " \t") >= end || (line[0] == '#' && line[1] != '<');
}

static gboolean begins_with_time(const char *line, gsize length)
{
  for (const char *at = line; at + 5 < line + length; at++)
    if (g_ascii_isdigit(at[0]) && at[1] == ':' && g_ascii_isdigit(at[2]) && at[4] == ':' &&
        g_ascii_isdigit(at[5]))
      return TRUE;
  return FALSE;
}

/* Lines of logs, prose and code can hold a semicolon and end in a number too. They put a space
 * after it, and differ from the line before from the start. */
static gboolean is_nested(const char *line, const char *end, const char *previous)
{
  const char *semicolon = memchr(line, ';', end - line);
  gsize root = (semicolon ? semicolon : end) - line;
  TmRbspyFrame frame;
  if (memchr(line, '\033', end - line) || begins_with_time(line, root))
    return FALSE;
  if (!semicolon)
    return tm_rbspy_frame_parse(line, root, &frame);
  return semicolon + 1 == end || semicolon[1] != ' ' || strncmp(line, previous, root + 1) == 0;
}

/* As a key, and not as part of a method's name or path. */
static gboolean names_gc_data(const char *head)
{
  return g_regex_match_simple("(?<![#./_])(GC_TIME|gc_time)(?! - )|Time\\(ms\\)", head, G_REGEX_RAW,
                              0);
}

gboolean tm_folded_recognise(const TmInput *input)
{
  guint stacks = 0, nested = 0, others = 0;
  const char *previous = "";
  for (const char *line = input->data, *end; *line; line = end + (*end != '\0')) {
    end = line + strcspn(line, "\r\n");
    double weight = 0;
    if (is_blank_or_comment(line, end) || (!*end && !input->at_end && stacks))
      continue;
    /* A very deep stack can fill all that there is to see. */
    const char *stack_end = !*end && !input->at_end ? end : find_weight(line, end, &weight);
    stacks += stack_end != NULL;
    others += stack_end == NULL;
    nested += stack_end && is_nested(line, stack_end, previous);
    previous = line;
  }
  return nested > 0 && nested >= others && stacks > others && !names_gc_data(input->data);
}

static guint32 add_location(Reader *reader, const char *text)
{
  TmRbspyFrame frame;
  if (!tm_rbspy_frame_parse(text, strlen(text), &frame))
    return tm_intern_line(reader->session, tm_intern_frame(reader->session, text, NULL, 0), NAN);
  /* Others' weights may be anything, but rbspy's count samples. */
  reader->session->sample_size = 1;
  g_autofree char *name = g_strndup(text, frame.name_length);
  g_autofree char *file = g_strndup(frame.file, frame.file_length);
  guint32 method = tm_intern_live_frame(reader->session, name, file, frame.line);
  return tm_intern_line(reader->session, method, frame.line);
}

static guint32 find_location(Reader *reader, const char *name)
{
  guint32 location = GPOINTER_TO_UINT(g_hash_table_lookup(reader->locations, name)) - 1;
  if (location == TM_NONE) {
    location = add_location(reader, name);
    g_hash_table_insert(reader->locations, g_strdup(name), GUINT_TO_POINTER(location + 1));
  }
  return location;
}

static void read_line(Reader *reader, char *line, const char *end, guint64 number)
{
  double weight = 0;
  if (is_blank_or_comment(line, end))
    return;
  const char *stack_end = find_weight(line, end, &weight);
  if (!stack_end) {
    tm_tally(&reader->skipped, number);
    return;
  }
  line[stack_end - line] = '\0';
  guint32 node = reader->root;
  for (char *name; (name = strsep(&line, ";"));) {
    guint32 location = *g_strstrip(name) ? find_location(reader, name) : TM_NONE;
    if (location != TM_NONE &&
        tm_session_location(reader->session, location)->method != TM_METHOD_TOP)
      node = tm_stack_table_child(&reader->session->stacks, node, location);
  }
  tm_stack_table_node(&reader->session->stacks, node)->self += weight;
}

/* Lines are not unwrapped, since a method's name may hold what looks like an escape. */
static gboolean read_lines(Reader *reader, TmInput *input, GError **error)
{
  for (guint64 number = 1; input->length || !input->at_end;) {
    gsize length = strcspn(input->data, "\r\n");
    if (length > TM_MAX_LINE_BYTES)
      return tm_refuse(TM_LIMIT_LINE, error) || tm_fail_at_line(number, error);
    if (reader->session->stacks.nodes->len > TM_MAX_VALUES)
      return tm_refuse(TM_LIMIT_VALUES, error) || tm_fail_at_line(number, error);
    if (length == input->length && !input->at_end) {
      if (!tm_input_fill(input, 2 * length + 1, error))
        return FALSE;
      continue;
    }
    gboolean is_line_feed = input->data[length] == '\n';
    read_line(reader, input->data, input->data + length, number);
    tm_input_skip(input, MIN(length + 1, input->length));
    number += is_line_feed;
  }
  return TRUE;
}

TmSession *tm_folded_read(TmInput *input, GError **error)
{
  g_autoptr(TmSession) session =
      tm_profile_session_new(_("Folded stacks"), TM_PROFILE_SAMPLED, TM_WEIGHT_SAMPLES);
  g_autoptr(GHashTable) locations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  guint32 thread = tm_session_add_thread(session, 0, "all threads");
  Reader reader = {session, locations, tm_session_thread(session, thread)->root};
  if (!read_lines(&reader, input, error))
    return NULL;
  if (session->stacks.nodes->len == 1)
    return tm_reject_profile(_("The input holds no line with a stack and a weight."), error);

  gulong skipped = reader.skipped.count;
  g_autofree char *count = tm_format_value((double)skipped, TM_UNIT_COUNT);
  if (skipped)
    tm_session_warn(session,
                    ngettext("%s line is not a stack with a weight and was skipped (line %lu).",
                             "%s lines are not stacks with weights and were skipped (first on "
                             "line %lu).",
                             skipped),
                    count, (gulong)reader.skipped.line);
  session->complete = !input->cut;
  if (input->cut)
    tm_session_warn(session, _("The profile is cut short: some samples may be missing."));
  return tm_profile_session_finish(session);
}
