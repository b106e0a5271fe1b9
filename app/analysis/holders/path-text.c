#include "analysis/holders/path-text.h"

/* The steps that a long path keeps at its start and its end. */
enum {
  HEAD = 4,
  TAIL = 4
};

static void append_root(GString *text, const TmHeapGraph *graph, TmStep step)
{
  if (step.name == TM_NONE)
    g_string_append(text, "(no root)");
  else if (tm_heap_link_is_to_globals(graph, &step))
    g_string_append(text, "(globals)");
  else
    g_string_append_printf(text, "(root %s)", tm_heap_text(graph, step.name));
}

static void append_step(GString *text, const TmHeapGraph *graph, TmStep step)
{
  const char *name = tm_heap_text(graph, step.name);
  const char *dot = text->len > 0 ? "." : "";
  switch (step.kind) {
  case TM_LINK_ROOT:
    append_root(text, graph, step);
    break;
  case TM_LINK_CONSTANT:
    g_string_append_printf(text, "%s%s", text->len > 0 ? "::" : "", name);
    break;
  case TM_LINK_ELEMENT:
    g_string_append(text, "[…]");
    break;
  case TM_LINK_KEY:
    g_string_append_printf(text, "%skeys[…]", dot);
    break;
  case TM_LINK_LOCAL:
    g_string_append_printf(text, "%s(local %s)", dot, name);
    break;
  case TM_LINK_THREAD:
    g_string_append(text, TM_THREADS_PATH);
    break;
  case TM_LINK_THREAD_LOCAL:
    g_string_append_printf(text, "[:%s]", name);
    break;
  case TM_LINK_INTERNAL:
    g_string_append_printf(text, "%s→ %s", text->len > 0 ? " " : "", name);
    break;
  default:
    g_string_append_printf(text, "%s%s", dot, name);
  }
}

/* Ruby code writes nothing before a constant of Object, or before a local variable. */
static gboolean goes_without_saying(const TmHeapGraph *graph, TmStep first, TmStep second)
{
  if (first.kind == TM_LINK_THREAD)
    return second.kind == TM_LINK_LOCAL;
  if (first.kind == TM_LINK_CONSTANT && second.kind == TM_LINK_LOCAL)
    return g_str_equal(tm_heap_text(graph, first.name), TM_TOP_BINDING);
  return first.kind == TM_LINK_CLASS && second.kind == TM_LINK_CONSTANT &&
         g_str_equal(tm_heap_text(graph, first.name), "Object");
}

typedef struct {
  TmStep step;
  gboolean goes_on; /* steps were left out after it */
} Shown;

/* A dump reaches threads through Ruby's own roots and Ractors, which need not be said. */
static gboolean is_rooted_thread(const TmHolders *holders, const TmPath *path)
{
  if (path->step.kind != TM_LINK_INTERNAL || path->depth > 4 ||
      !g_str_equal(tm_heap_text(holders->graph, path->step.name), "Thread"))
    return FALSE;
  while (path->depth > 1)
    path = tm_path_at(&holders->paths, path->parent);
  return path->step.kind == TM_LINK_ROOT && path->step.name != TM_NONE;
}

/* From the last step to the first. */
static GArray *list_steps(const TmHolders *holders, guint32 id)
{
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(Shown));
  gboolean goes_on = FALSE;
  for (guint repeats = 0; id != TM_TOP_PATH; id = tm_path_at(&holders->paths, id)->parent) {
    const TmPath *path = tm_path_at(&holders->paths, id);
    if (is_rooted_thread(holders, path))
      return g_array_append_vals(steps, &(Shown){{TM_LINK_CLASS, path->step.name}, goes_on}, 1);
    if (repeats == 0)
      repeats = path->period;
    if (repeats > 0) {
      repeats--;
      goes_on = TRUE;
      continue;
    }
    g_array_append_vals(steps, &(Shown){path->step, goes_on}, 1);
    goes_on = FALSE;
  }
  return steps;
}

/* Elements go with it, since "[…]" beside "…" says nothing. */
static void drop_middle(GArray *steps)
{
  guint first = TAIL, end = steps->len - HEAD;
  while (first > 1 && tm_step_is_element(g_array_index(steps, Shown, first - 1).step))
    first--;
  while (end + 1 < steps->len && tm_step_is_element(g_array_index(steps, Shown, end).step))
    end++;
  g_array_remove_range(steps, first, end - first);
  g_array_index(steps, Shown, first).goes_on = TRUE;
}

char *tm_path_text(const TmHolders *holders, guint32 path)
{
  g_autoptr(GArray) steps = list_steps(holders, path);
  while (steps->len > 1 &&
         goes_without_saying(holders->graph, g_array_index(steps, Shown, steps->len - 1).step,
                             g_array_index(steps, Shown, steps->len - 2).step))
    g_array_set_size(steps, steps->len - 1);
  if (steps->len > HEAD + TAIL + 1)
    drop_middle(steps);
  GString *text = g_string_new(NULL);
  for (guint i = steps->len; i-- > 0;) {
    const Shown *shown = &g_array_index(steps, Shown, i);
    /* A thread's own code reaches its locals and variables so. */
    if (shown->step.kind == TM_LINK_THREAD && i > 0 && tm_step_is_named(shown[-1].step))
      g_string_append(text, "Thread.current");
    else
      append_step(text, holders->graph, shown->step);
    if (shown->goes_on)
      g_string_append(text, shown->step.kind == TM_LINK_INTERNAL ? " → …" : "…");
  }
  return g_string_free(text, FALSE);
}

char *tm_path_step_text(const TmHolders *holders, guint32 path)
{
  GString *text = g_string_new(NULL);
  append_step(text, holders->graph, tm_path_at(&holders->paths, path)->step);
  if (tm_path_at(&holders->paths, path)->period)
    g_string_append(text, "…");
  return g_string_free(text, FALSE);
}

gboolean tm_path_is_internal(const TmHolders *holders, guint32 path)
{
  g_autoptr(GArray) steps = list_steps(holders, path);
  const TmStep *first = &g_array_index(steps, Shown, steps->len - 1).step;
  return first->kind == TM_LINK_ROOT && !tm_heap_link_is_to_globals(holders->graph, first);
}
