#include "analysis/latency/own-lines.h"

#include "analysis/profile/library-frames.h"
#include "core/method-name.h"

static guint hash_line(gconstpointer data)
{
  const TmLocation *location = data;
  return location->method * 0x9e3779b1u + location->line;
}

static gboolean lines_equal(gconstpointer a, gconstpointer b)
{
  const TmLocation *left = a, *right = b;
  return left->method == right->method && left->line == right->line;
}

/* For each location, the first that has its method and line. */
static guint32 *merge_states(const TmSession *session)
{
  guint32 *firsts = g_new(guint32, session->locations->len + 1);
  g_autoptr(GHashTable) seen = g_hash_table_new(hash_line, lines_equal);
  for (guint32 i = 0; i < session->locations->len; i++) {
    const TmLocation *location = tm_session_location(session, i);
    const TmLocation *first = g_hash_table_lookup(seen, location);
    if (!first)
      g_hash_table_add(seen, (gpointer)location);
    firsts[i] = first ? (guint32)(first - tm_session_location(session, 0)) : i;
  }
  return firsts;
}

/* Such as "(garbage collection)", which stands beneath the code that it held up. */
static gboolean is_no_code(const TmMethod *method)
{
  return !method->file && method->name[0] == '(';
}

/* For each node, whether the program's own code runs in it or beneath it. */
static bool *find_own_code(const TmSession *session, const TmStackTable *stacks,
                           TmLibraryFrames *libraries)
{
  bool *reaches = g_new0(bool, stacks->nodes->len + 1);
  for (guint32 i = stacks->nodes->len; i-- > 0;) {
    const TmNode *node = tm_stack_table_node(stacks, i);
    guint32 method = tm_node_method(session, node);
    reaches[i] |= !is_no_code(tm_session_method(session, method)) &&
                  !tm_library_frames_has(libraries, method);
    if (node->parent != TM_NONE)
      reaches[node->parent] |= reaches[i];
  }
  return reaches;
}

TmOwnLine *tm_own_lines_new(const TmSession *session, const TmStackTable *stacks)
{
  const TmOwnLine none = {TM_NONE, TM_NONE, TM_NONE};
  g_autoptr(TmLibraryFrames) libraries = tm_library_frames_new(session);
  g_autofree guint32 *merged = merge_states(session);
  g_autofree bool *reaches_own = find_own_code(session, stacks, libraries);
  TmOwnLine *lines = g_new(TmOwnLine, stacks->nodes->len + 1);
  for (guint32 i = 0; i < stacks->nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(stacks, i);
    guint32 method = tm_node_method(session, node);
    const TmMethod *details = tm_session_method(session, method);
    TmOwnLine line = node->parent == TM_NONE ? none : lines[node->parent];
    /* A middleware's line that hands the request on is not to blame for the whole framework. */
    if (line.callee == TM_NONE && reaches_own[i] && details->file &&
        g_str_has_suffix(details->name, "#call"))
      line.is_own = false;
    if (is_no_code(details)) {
      lines[i] = line;
    } else if (!tm_library_frames_has(libraries, method)) {
      lines[i] = (TmOwnLine){merged[node->location], TM_NONE, TM_NONE, true};
    } else if (line.is_own || (!details->file && line.location != TM_NONE)) {
      guint32 callee = line.callee == TM_NONE ? method : line.callee;
      lines[i] = (TmOwnLine){line.location, callee, method, line.is_own};
    } else {
      lines[i] = (TmOwnLine){merged[node->location], TM_NONE, TM_NONE};
    }
  }
  return lines;
}

char *tm_name_line(const TmSession *session, guint32 location)
{
  const TmLocation *line = tm_session_location(session, location);
  TmMethod method = *tm_session_method(session, line->method);
  if (line->line > 0)
    method.line = line->line;
  g_autofree char *place = tm_method_location(&method, FALSE);
  return place ? g_strdup_printf("%s (%s)", method.name, place) : g_strdup(method.name);
}
