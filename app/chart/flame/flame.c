#include "chart/flame/flame.h"

#include "analysis/profile/frame-filter.h"
#include "analysis/profile/wording.h"
#include "core/method-name.h"

#include <glib/gi18n.h>
#include <string.h>

#define NARROWEST 2.0 /* pixels; narrower frames are drawn as one grey strip */
#define NARROWEST_LABELLED 32.0
#define TEXT_INSET 4.0
#define MATCH_MARK 3.0 /* the height of the line under a frame that is found */
#define SWATCH 10.0

/* A method's look is its TmColorRole plus 1, with these bits; 0 until it is first drawn. */
enum {
  ROLE_BITS = 0xff,
  SHADE_SHIFT = 8,
  SHADE_BITS = 0x300,
  FADED = 0x400,
};

G_STATIC_ASSERT((int)TM_N_COLORS <= (int)ROLE_BITS);

typedef struct {
  guint32 node; /* TM_NONE for a strip of frames too narrow to draw */
  double x, width;
} Box;

static const TmTreeNode *node_of(const TmFlame *flame, guint32 node)
{
  return tm_call_tree_node(flame->profile->tree, node);
}

static const TmMethod *method_of(const TmFlame *flame, guint32 node)
{
  return tm_session_method(flame->profile->view->session, node_of(flame, node)->method);
}

static guint32 find_child_like(const TmFlame *flame, guint32 parent, guint64 key)
{
  const TmTreeNode *node = node_of(flame, parent);
  for (guint32 i = node->first_child; i < node->first_child + node->n_children; i++) {
    if (tm_method_key(method_of(flame, i)) == key)
      return node_of(flame, i)->figures.total > 0 ? i : TM_NONE;
  }
  return TM_NONE;
}

guint tm_flame_row_of(const TmFlame *flame, guint32 node)
{
  return node_of(flame, node)->depth - flame->profile->tree->first_depth;
}

GArray *tm_flame_stack_of(const TmFlame *flame, guint32 node)
{
  GArray *stack = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_array_set_size(stack, node_of(flame, node)->depth);
  for (guint i = stack->len; i > 0; i--, node = node_of(flame, node)->parent)
    g_array_index(stack, guint64, i - 1) = tm_method_key(method_of(flame, node));
  return stack;
}

guint32 tm_flame_find_stack(const TmFlame *flame, const GArray *stack)
{
  guint32 node = 0;
  for (guint i = 0; i < stack->len; i++) {
    guint32 child = find_child_like(flame, node, g_array_index(stack, guint64, i));
    if (child == TM_NONE)
      break;
    node = child;
  }
  return MAX(node, tm_flame_root(flame));
}

TmFlame *tm_flame_new(TmProfile *profile)
{
  TmFlame *flame = g_new0(TmFlame, 1);
  flame->profile = tm_profile_ref(profile);
  flame->looks = g_new0(guint16, profile->view->session->methods->len);
  flame->selected = TM_NONE;
  flame->zoom = tm_flame_root(flame);
  if (tm_session_knows_files(profile->view->session))
    flame->libraries = tm_library_frames_new(profile->view->session);
  return flame;
}

void tm_flame_free(TmFlame *flame)
{
  tm_profile_unref(flame->profile);
  g_free(flame->search);
  g_free(flame->looks);
  g_clear_pointer(&flame->libraries, tm_library_frames_free);
  g_free(flame);
}

void tm_flame_set_search(TmFlame *flame, const char *search)
{
  g_free(flame->search);
  flame->search = g_strdup(search);
  memset(flame->looks, 0, flame->profile->view->session->methods->len * sizeof *flame->looks);
}

static double width_of(const TmFlame *flame, guint32 node, double full_width)
{
  double whole = node_of(flame, flame->zoom)->figures.total;
  return whole > 0 ? MIN(node_of(flame, node)->figures.total / whole, 1) * full_width : 0;
}

static void add_children(const TmFlame *flame, const Box *parent, double full_width, GArray *row)
{
  const TmTreeNode *node = node_of(flame, parent->node);
  double x = parent->x;
  for (guint32 i = node->first_child; i < node->first_child + node->n_children; i++) {
    Box box = {i, x, width_of(flame, i, full_width)};
    if (box.width < NARROWEST) {
      double share = tm_figures_children(&node->figures) / node->figures.total;
      g_array_append_vals(row, &(Box){TM_NONE, x, parent->x + parent->width * share - x}, 1);
      return;
    }
    g_array_append_val(row, box);
    x += box.width;
  }
}

/* Returns FALSE to end the walk. */
typedef gboolean RowVisitor(guint depth, const Box *boxes, guint n_boxes, gpointer data);

/* Visits the zoomed node's row and those beneath. The work is bounded by what is wide enough. */
static void walk_rows(const TmFlame *flame, double width, RowVisitor *visit, gpointer data)
{
  g_autoptr(GArray) row = g_array_new(FALSE, FALSE, sizeof(Box));
  g_autoptr(GArray) next = g_array_new(FALSE, FALSE, sizeof(Box));
  g_array_append_vals(row, &(Box){flame->zoom, 0, width}, 1);
  guint depth = tm_flame_row_of(flame, flame->zoom);
  for (; row->len > 0 && visit(depth, (Box *)row->data, row->len, data); depth++) {
    g_array_set_size(next, 0);
    for (guint i = 0; i < row->len; i++)
      if (g_array_index(row, Box, i).node != TM_NONE)
        add_children(flame, &g_array_index(row, Box, i), width, next);
    GArray *done = row;
    row = next;
    next = done;
  }
}

static TmColorRole role_of(TmFlame *flame, guint32 method)
{
  if (method == TM_METHOD_GC)
    return TM_COLOR_GC_FRAME;
  if (tm_method_is_wait(tm_session_method(flame->profile->view->session, method)))
    return TM_COLOR_GVL;
  if (method == TM_METHOD_TOP || !flame->libraries)
    return TM_COLOR_NEUTRAL;
  return tm_library_frames_has(flame->libraries, method) ? TM_COLOR_LIBRARY : TM_COLOR_OWN_CODE;
}

static guint16 look_of(TmFlame *flame, guint32 node)
{
  guint32 index = node_of(flame, node)->method;
  if (flame->looks[index])
    return flame->looks[index];
  const TmMethod *method = method_of(flame, node);
  gboolean faded = flame->search && !tm_method_is_found(method, flame->search);
  guint shade = g_str_hash(method->name) << SHADE_SHIFT & SHADE_BITS;
  return flame->looks[index] = (guint16)((role_of(flame, index) + 1) | shade | (faded ? FADED : 0));
}

typedef struct {
  TmFlame *flame;
  TmPainter *painter;
  TmFlameViewport viewport;
} Drawing;

static TmColor fill_of(const Drawing *drawing, guint32 node)
{
  const TmTheme *theme = drawing->painter->theme;
  guint16 look = node == TM_NONE ? FADED : look_of(drawing->flame, node);
  if (look & FADED)
    return tm_theme_tint(theme, theme->roles[TM_COLOR_NEUTRAL], 0.15);
  const TmFlameColors *colors = &drawing->flame->colors;
  if (colors->scheme)
    return colors->scheme->fill(colors->data, node, theme);
  TmColorRole role = (look & ROLE_BITS) - 1;
  double shade = 0.06 * ((look & SHADE_BITS) >> SHADE_SHIFT);
  return tm_theme_tint(theme, theme->roles[role], (role == TM_COLOR_NEUTRAL ? 0.5 : 1) - shade);
}

/* Where the whole name does not fit, its end says most: "B#m" or "m" for "A::B#m", and a template's
 * file without its folders. */
static const char *shorten(TmPainter *painter, const TmMethod *method, const char *name,
                           double width)
{
  if (tm_text_width(painter, name, FALSE) <= width)
    return name;
  if (method->compiled) {
    const char *slash = g_strrstr_len(name, (gssize)strcspn(name, "("), "/");
    return slash ? slash + 1 : name;
  }
  g_auto(TmMethodName) parts = tm_method_name_split(name);
  const char *scope = g_strrstr_len(name, parts.method - name, "::");
  if (scope && tm_text_width(painter, scope + 2, FALSE) <= width)
    return scope + 2;
  return parts.owner ? parts.method : name;
}

static void draw_box(const Drawing *drawing, guint depth, const Box *box)
{
  TmPainter *painter = drawing->painter;
  double height = drawing->viewport.row_height;
  double left = round(box->x);
  TmRect rect = {left, round(depth * height - drawing->viewport.scroll),
                 round(box->x + box->width) - left - (box->node != TM_NONE), height - 1};
  if (rect.width <= 0 || rect.y + height < 0 || rect.y > drawing->viewport.height)
    return;
  TmColor fill = fill_of(drawing, box->node);
  tm_paint_rect(painter, rect, fill);
  if (box->node == TM_NONE)
    return;

  if (drawing->flame->search && !(look_of(drawing->flame, box->node) & FADED))
    tm_paint_rect(painter,
                  (TmRect){rect.x, rect.y + rect.height - MATCH_MARK, rect.width, MATCH_MARK},
                  painter->theme->roles[TM_COLOR_MATCH]);
  if (rect.width >= NARROWEST_LABELLED) {
    const TmMethod *method = method_of(drawing->flame, box->node);
    TmColor ink = tm_color_for_text_on(fill);
    g_autofree char *name = tm_printable_text(method->name);
    tm_paint_text(painter, rect.x + TEXT_INSET, rect.y + rect.height / 2,
                  shorten(painter, method, name, rect.width - 2 * TEXT_INSET),
                  (TmTextStyle){.color = &ink,
                                .bold = box->node == drawing->flame->zoom && depth > 0,
                                .max_width = rect.width - 2 * TEXT_INSET});
  }
  if (box->node == drawing->flame->selected) {
    cairo_rectangle(painter->cr, rect.x + 1, rect.y + 1, rect.width - 2, rect.height - 2);
    tm_paint_stroke(painter, painter->theme->text, 2);
  }
}

static gboolean draw_row(guint depth, const Box *boxes, guint n_boxes, gpointer data)
{
  const Drawing *drawing = data;
  double top = depth * drawing->viewport.row_height - drawing->viewport.scroll;
  for (guint i = 0; top > -drawing->viewport.row_height && i < n_boxes; i++)
    draw_box(drawing, depth, &boxes[i]);
  return top < drawing->viewport.height;
}

void tm_flame_draw(TmFlame *flame, TmPainter *painter, TmFlameViewport viewport)
{
  Drawing drawing = {flame, painter, viewport};
  for (guint32 at = flame->zoom; at != tm_flame_root(flame);) {
    at = node_of(flame, at)->parent;
    draw_box(&drawing, tm_flame_row_of(flame, at), &(Box){at, 0, viewport.width});
  }
  walk_rows(flame, viewport.width, draw_row, &drawing);
}

static gboolean has_waits(const TmFlame *flame)
{
  for (guint32 row = 0; row < flame->profile->rows->len; row++)
    if (tm_method_is_wait(tm_profile_method(flame->profile, row)))
      return TRUE;
  return FALSE;
}

double tm_flame_draw_legend(const TmFlame *flame, TmPainter *painter, double x, double y)
{
  static const TmFlameKey usual[] = {{TM_COLOR_OWN_CODE, 1, N_("Your code")},
                                     {TM_COLOR_LIBRARY, 1, N_("Libraries and C")},
                                     {TM_COLOR_GC_FRAME, 1, N_("GC")},
                                     {TM_COLOR_GVL, 1, N_("GVL wait")},
                                     {0}};
  const TmFlameScheme *scheme = flame->colors.scheme;
  const TmFlameKey *keys = scheme ? scheme->legend : usual;
  double left = x;
  for (gsize i = 0; (scheme || flame->libraries) && keys[i].label; i++) {
    if (keys[i].role == TM_COLOR_GVL && !has_waits(flame))
      continue;
    tm_path_rounded_rect(painter->cr, (TmRect){round(x), round(y - SWATCH / 2), SWATCH, SWATCH}, 2);
    tm_paint_fill(painter, tm_theme_tint(painter->theme, painter->theme->roles[keys[i].role],
                                         keys[i].strength));
    x += SWATCH + TEXT_INSET;
    x += tm_paint_text(painter, x, y, _(keys[i].label), (TmTextStyle){0}) + 3 * TEXT_INSET;
  }
  return x - left;
}

const char *tm_flame_describe_legend(const TmFlame *flame)
{
  if (flame->colors.scheme)
    return _(flame->colors.scheme->legend_text);
  if (flame->libraries && has_waits(flame))
    return _("Your code is yellow, libraries and C are blue, GC is red, and waits for the GVL are "
             "purple.");
  return flame->libraries ? _("Your code is yellow, libraries and C are blue, and GC is red.") : "";
}

static gboolean count_row(guint depth, const Box *boxes, guint n_boxes, gpointer count)
{
  *(guint *)count = depth + 1;
  return TRUE;
}

guint tm_flame_count_rows(const TmFlame *flame, double width)
{
  guint count = 0;
  walk_rows(flame, width, count_row, &count);
  return count;
}

typedef struct {
  guint depth;
  double x;
  guint32 node;
} Probe;

static gboolean probe_row(guint depth, const Box *boxes, guint n_boxes, gpointer data)
{
  Probe *probe = data;
  for (guint i = 0; depth == probe->depth && i < n_boxes; i++)
    if (probe->x >= boxes[i].x && probe->x < boxes[i].x + boxes[i].width)
      probe->node = boxes[i].node;
  return depth < probe->depth;
}

static guint32 ancestor_at(const TmFlame *flame, guint32 node, guint row)
{
  while (tm_flame_row_of(flame, node) > row)
    node = node_of(flame, node)->parent;
  return node;
}

guint32 tm_flame_node_at(const TmFlame *flame, TmFlameViewport viewport, double x, double y)
{
  Probe probe = {(guint)(MAX(y + viewport.scroll, 0) / viewport.row_height), x, TM_NONE};
  if (probe.depth <= tm_flame_row_of(flame, flame->zoom))
    return ancestor_at(flame, flame->zoom, probe.depth);
  walk_rows(flame, viewport.width, probe_row, &probe);
  return probe.node;
}

static guint32 neighbour(const TmFlame *flame, guint32 from, TmFlameMove move)
{
  const TmTreeNode *node = node_of(flame, from);
  switch (move) {
  case TM_FLAME_UP:
    return from == tm_flame_root(flame) ? TM_NONE : node->parent;
  case TM_FLAME_DOWN:
    if (node->depth < node_of(flame, flame->zoom)->depth)
      return ancestor_at(flame, flame->zoom, tm_flame_row_of(flame, from) + 1);
    return node->n_children ? node->first_child : TM_NONE;
  case TM_FLAME_LEFT:
    return from > 0 && node_of(flame, from - 1)->parent == node->parent ? from - 1 : TM_NONE;
  case TM_FLAME_RIGHT:
    break;
  }
  return tm_call_tree_next_sibling(flame->profile->tree, from);
}

static gboolean is_in_line_with_zoom(const TmFlame *flame, guint32 node)
{
  guint shared = MIN(tm_flame_row_of(flame, node), tm_flame_row_of(flame, flame->zoom));
  return ancestor_at(flame, node, shared) == ancestor_at(flame, flame->zoom, shared);
}

void tm_flame_reveal(TmFlame *flame, guint32 node, double width)
{
  flame->selected = node;
  if (is_in_line_with_zoom(flame, node) && width_of(flame, node, width) >= NARROWEST_LABELLED)
    return;
  double widest = node_of(flame, node)->figures.total * width / NARROWEST_LABELLED;
  flame->zoom = node;
  while (flame->zoom != tm_flame_root(flame) &&
         node_of(flame, node_of(flame, flame->zoom)->parent)->figures.total <= widest)
    flame->zoom = node_of(flame, flame->zoom)->parent;
}

void tm_flame_move(TmFlame *flame, TmFlameMove move, double width)
{
  guint32 to = flame->selected == TM_NONE ? flame->zoom : neighbour(flame, flame->selected, move);
  if (to == TM_NONE || !(node_of(flame, to)->figures.total > 0))
    return;
  flame->selected = to;
  if (!is_in_line_with_zoom(flame, to) || width_of(flame, to, width) < NARROWEST)
    flame->zoom = to;
}

static void describe_weight(GString *text, const TmFlame *flame, gboolean total, double weight)
{
  g_autofree char *amount = tm_format_weight(flame->profile->view->session, weight);
  g_autofree char *share = tm_format_value(weight / flame->profile->total, TM_UNIT_SHARE);
  g_string_append_c(text, '\n');
  g_string_append_printf(text, total ? _("Total: %s (%s)") : _("Self: %s (%s)"), amount, share);
}

char *tm_flame_describe(const TmFlame *flame, guint32 node)
{
  const TmFigures *figures = &node_of(flame, node)->figures;
  g_autofree char *name = tm_printable_text(method_of(flame, node)->name);
  g_autofree char *location = tm_method_location(method_of(flame, node), FALSE);
  g_autofree char *calls = tm_format_value((double)figures->calls, TM_UNIT_COUNT);
  g_autofree char *objects = tm_format_value(figures->total_allocations, TM_UNIT_COUNT);
  GString *text = g_string_new(name);
  if (location)
    g_string_append_printf(text, "\n%s", location);
  if (flame->colors.scheme) {
    flame->colors.scheme->describe(flame->colors.data, node, text);
    return g_string_free(text, FALSE);
  }
  if (flame->profile->view->holds_folded[node_of(flame, node)->method])
    g_string_append_printf(text, "\n%s", _("With the library frames beneath it"));
  describe_weight(text, flame, TRUE, figures->total);
  describe_weight(text, flame, FALSE, figures->self);
  if (flame->profile->view->has_calls)
    g_string_append_printf(g_string_append_c(text, '\n'), _("Calls: %s"), calls);
  if (flame->profile->view->has_allocations)
    g_string_append_printf(g_string_append_c(text, '\n'), _("Allocations: %s"), objects);
  return g_string_free(text, FALSE);
}
