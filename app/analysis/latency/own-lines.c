#include "analysis/latency/own-lines.h"

#include "analysis/profile/library-frames.h"
#include "analysis/profile/request-entry.h"
#include "core/method-name.h"

struct TmOwnLines {
  TmOwnLine *own, *library; /* by node; the second is for where the first is outside the request */
  TmRequestEntries *entries;
};

static const TmOwnLine NO_LINE = {TM_NONE, TM_NONE, TM_NONE};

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

/* Its caller says more: which code it is, or which lock it takes. */
static gboolean speaks_for_caller(const TmMethod *method)
{
  return !method->file || g_str_has_suffix(method->name, "synchronize");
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

static TmOwnLine *find_lines(const TmSession *session, const TmStackTable *stacks,
                             TmLibraryFrames *libraries, const guint32 *merged, gboolean with_own)
{
  g_autofree bool *reaches_own = find_own_code(session, stacks, libraries);
  TmOwnLine *lines = g_new(TmOwnLine, stacks->nodes->len + 1);
  for (guint32 i = 0; i < stacks->nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(stacks, i);
    guint32 method = tm_node_method(session, node);
    const TmMethod *details = tm_session_method(session, method);
    TmOwnLine line = node->parent == TM_NONE ? NO_LINE : lines[node->parent];
    /* A middleware's line that hands the request on is not to blame for the whole framework. */
    if (line.callee == TM_NONE && reaches_own[i] && details->file &&
        g_str_has_suffix(details->name, "#call"))
      line.is_own = false;
    if (is_no_code(details)) {
      lines[i] = line;
    } else if (!tm_library_frames_has(libraries, method)) {
      lines[i] =
          with_own ? (TmOwnLine){merged[node->location], TM_NONE, TM_NONE, true, i} : NO_LINE;
    } else if (line.is_own || (speaks_for_caller(details) && line.location != TM_NONE)) {
      guint32 callee = line.callee == TM_NONE ? method : line.callee;
      lines[i] = (TmOwnLine){line.location, callee, method, line.is_own, line.node};
    } else {
      lines[i] = (TmOwnLine){merged[node->location], TM_NONE, TM_NONE};
    }
  }
  return lines;
}

TmOwnLines *tm_own_lines_new(const TmSession *session, const TmStackTable *stacks)
{
  g_autoptr(TmLibraryFrames) libraries = tm_library_frames_new(session);
  g_autofree guint32 *merged = merge_states(session);
  TmOwnLines *lines = g_new(TmOwnLines, 1);
  *lines = (TmOwnLines){find_lines(session, stacks, libraries, merged, TRUE),
                        find_lines(session, stacks, libraries, merged, FALSE),
                        tm_request_entries_new(session, stacks)};
  return lines;
}

void tm_own_lines_free(TmOwnLines *lines)
{
  g_free(lines->own);
  g_free(lines->library);
  tm_request_entries_free(lines->entries);
  g_free(lines);
}

const TmOwnLine *tm_own_line_in(TmOwnLines *lines, const TmRequestSlice *request, guint32 node)
{
  if (node == TM_NONE)
    return &NO_LINE;
  const TmOwnLine *line = &lines->own[node];
  return line->is_own && tm_frame_is_outside(lines->entries, request, node, line->node)
             ? &lines->library[node]
             : line;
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
