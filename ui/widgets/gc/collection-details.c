#include "ui/widgets/gc/collection-details.h"

#include "analysis/causes.h"
#include "analysis/gc-columns.h"
#include "analysis/gc-wording.h"
#include "ui/widgets/query.h"

#include <glib/gi18n.h>

#define MAX_STALLS 8
#define MAX_FRAMES 100

struct _TmCollectionDetails {
  GtkBox parent_instance;
  GtkLabel *title;
  GtkBox *body;
  TmWorkspace *workspace;
  TmQuery *query;
  gboolean shows_unfinished;
};

G_DEFINE_FINAL_TYPE(TmCollectionDetails, tm_collection_details, GTK_TYPE_BOX)

static GtkLabel *add_text(TmCollectionDetails *self, const char *text, const char *style)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                  "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, NULL);
  if (style)
    gtk_widget_add_css_class(label, style);
  gtk_box_append(self->body, label);
  return GTK_LABEL(label);
}

static GtkGrid *add_grid(TmCollectionDetails *self, const char *heading)
{
  add_text(self, heading, "heading");
  GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 1, NULL);
  gtk_box_append(self->body, grid);
  return GTK_GRID(grid);
}

static void put(GtkGrid *grid, int column, int row, const char *text, gboolean dim)
{
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", column ? 1.0 : 0.0, "hexpand", TRUE,
                   "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", column ? 12 : 18, NULL);
  gtk_widget_add_css_class(label, dim ? "dim-label" : "numeric");
  gtk_grid_attach(grid, label, column, row, 1, 1);
}

static gboolean is_time(int column)
{
  return column < TM_GC_N_FIELDS &&
         (column == TM_GC_START || tm_gc_field_info(column)->unit == TM_UNIT_DURATION);
}

/* What the heading and the other sections tell already. */
static gboolean is_told_elsewhere(const TmSession *session, int column)
{
  return column == TM_GC_NUMBER || column == TM_COLUMN_KIND || column == TM_COLUMN_CAUSE ||
         column == TM_COLUMN_MAJOR_CAUSE || column == TM_COLUMN_STALLS ||
         column == TM_COLUMN_TRIGGER || column == TM_COLUMN_COLLECTED ||
         column == TM_COLUMN_FINISHED ||
         (column == TM_GC_START && session->clock == TM_CLOCK_ORDER) || column == TM_COLUMN_PROCESS;
}

static void add_fields(TmCollectionDetails *self, const TmSession *session, guint32 row,
                       gboolean times)
{
  GtkGrid *grid = NULL;
  for (int column = 0, line = 0; column < TM_N_COLUMNS; column++) {
    if (is_time(column) != times || is_told_elsewhere(session, column))
      continue;
    g_autofree char *text = tm_column_text(session, column, row);
    if (!text)
      continue;
    if (!grid)
      grid = add_grid(self, times ? _("Times") : _("Memory and More"));
    put(grid, 0, line, tm_column_title(session, column), TRUE);
    put(grid, 1, line++, text, FALSE);
  }
}

static void add_causes(TmCollectionDetails *self, const TmSession *session, const TmGc *gc)
{
  const guint16 causes[] = {gc->gc_by, gc->major_by};
  for (gsize i = 0; i < G_N_ELEMENTS(causes); i++) {
    const char *cause = tm_gc_table_cause(&session->gcs, causes[i]);
    if (!cause)
      continue;
    const char *words = tm_explain_cause(cause);
    g_autofree char *text = g_strdup_printf("%s (%s)", words, cause);
    add_text(self, words == cause ? cause : text, NULL);
  }
  if (!gc->collected)
    add_text(self, _("It began while collection was OFF."), "dim-label");
  if (gc->unfinished)
    add_text(self, _("The data ends before its sweep did, so its times may be too low."),
             "dim-label");
}

static void append_frame(GString *text, PangoAttrList *looks, const TmMethod *method)
{
  g_string_append(text, method->name);
  if (!method->file)
    return;
  PangoAttribute *smaller = pango_attr_scale_new(PANGO_SCALE_SMALL);
  g_autofree char *file = g_path_get_basename(method->file);
  smaller->start_index = text->len;
  g_string_append_printf(text, "  %s", file);
  if (method->line)
    g_string_append_printf(text, ":%u", method->line);
  smaller->end_index = text->len;
  pango_attr_list_insert(looks, smaller);
}

static void add_stack(TmCollectionDetails *self, const TmSession *session, guint32 node)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(PangoAttrList) looks = pango_attr_list_new();
  guint depth = 0;
  for (; node != TM_NONE; node = tm_stack_table_node(&session->triggers, node)->parent) {
    guint32 index = tm_node_method(session, tm_stack_table_node(&session->triggers, node));
    if (index == TM_METHOD_TOP || ++depth > MAX_FRAMES)
      continue;
    const TmMethod *method = tm_session_method(session, index);
    if (depth > 1)
      g_string_append_c(text, '\n');
    append_frame(text, looks, method);
  }
  if (depth == 0)
    return;
  add_text(self, _("Started In"), "heading");
  GtkLabel *frames = add_text(self, text->str, NULL);
  g_object_set(frames, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_START, "selectable", TRUE, NULL);
  gtk_label_set_attributes(frames, looks);
  if (depth > MAX_FRAMES) {
    guint rest = depth - MAX_FRAMES;
    g_autofree char *count = tm_format_value(rest, TM_UNIT_COUNT);
    g_autofree char *more =
        g_strdup_printf(ngettext("and %s outer frame", "and %s outer frames", rest), count);
    add_text(self, more, "dim-label");
  }
}

static gint compare_longest_first(gconstpointer a, gconstpointer b)
{
  float left = ((const TmStall *)a)->duration;
  float right = ((const TmStall *)b)->duration;
  return (left < right) - (left > right);
}

static const char *stall_work(const TmStall *stall)
{
  if (stall->mark > 0 && stall->sweep > 0)
    return _("Both");
  return stall->mark > 0 ? _("Mark") : stall->sweep > 0 ? _("Sweep") : "—";
}

static void add_stalls(TmCollectionDetails *self, const TmSession *session, const TmGc *gc)
{
  const TmStall *first = &g_array_index(session->stalls, TmStall, gc->first_stall);
  g_autoptr(GArray) stalls = g_array_new(FALSE, FALSE, sizeof(TmStall));
  g_array_sort(g_array_append_vals(stalls, first, gc->n_stalls), compare_longest_first);
  g_autofree char *n_stalls = tm_format_value(gc->n_stalls, TM_UNIT_COUNT);
  g_autofree char *heading =
      g_strdup_printf(ngettext("%s Stall", "%s Stalls", gc->n_stalls), n_stalls);
  GtkGrid *grid = add_grid(self, heading);
  put(grid, 0, 0, _("Work"), TRUE);
  put(grid, 1, 0, _("After"), TRUE);
  put(grid, 2, 0, _("Length"), TRUE);

  double rest = 0;
  for (guint i = 0; i < stalls->len; i++) {
    const TmStall *stall = &g_array_index(stalls, TmStall, i);
    if (i >= MAX_STALLS) {
      rest += stall->duration;
      continue;
    }
    g_autofree char *after = tm_format_value(stall->start - first->start, TM_UNIT_DURATION);
    g_autofree char *length = tm_format_value(stall->duration, TM_UNIT_DURATION);
    put(grid, 0, (int)i + 1, stall_work(stall), FALSE);
    put(grid, 1, (int)i + 1, after, FALSE);
    put(grid, 2, (int)i + 1, length, FALSE);
  }
  if (stalls->len > MAX_STALLS) {
    guint count = stalls->len - MAX_STALLS;
    g_autofree char *shown = tm_format_value(count, TM_UNIT_COUNT);
    g_autofree char *total = tm_format_value(rest, TM_UNIT_DURATION);
    g_autofree char *text = g_strdup_printf(
        ngettext("and %s shorter, of %s", "and %s shorter, %s in all", count), shown, total);
    add_text(self, text, "dim-label");
  }
}

static gboolean fill(gpointer widget, TmQuestion *question)
{
  TmCollectionDetails *self = widget;
  const TmSession *session = tm_workspace_get_session(self->workspace);
  guint32 row = tm_focus_id(tm_workspace_get_focus(self->workspace), TM_FOCUS_GC);
  if (row == TM_NONE)
    return FALSE;
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->body)));)
    gtk_box_remove(self->body, child);

  const TmGc *gc = &session->gcs.rows[row];
  self->shows_unfinished = gc->unfinished;
  g_autofree char *name = tm_gc_name(session, row);
  g_autofree char *title = g_strjoin(" · ", name, tm_gc_kind(gc), NULL);
  gtk_label_set_text(self->title, title);
  if (session->processes->len > 1) {
    g_autofree char *process = tm_process_name(session, gc->process);
    add_text(self, process, "dim-label");
  }
  add_causes(self, session, gc);
  if (tm_explain_short_wall(session, row))
    add_text(self, tm_explain_short_wall(session, row), NULL);
  add_fields(self, session, row, TRUE);
  add_stack(self, session, gc->trigger);
  if (gc->n_stalls > 0)
    add_stalls(self, session, gc);
  add_fields(self, session, row, FALSE);
  return FALSE;
}

static void follow_focus(TmCollectionDetails *self)
{
  gtk_widget_set_visible(GTK_WIDGET(self),
                         tm_workspace_get_focus(self->workspace).kind == TM_FOCUS_GC);
  tm_query_refresh(self->query, TM_REFRESH_AT_ONCE);
}

/* A finished GC stays as it is while its session grows, and so does the reader's place. */
static void on_session_changed(TmCollectionDetails *self, gboolean reloaded)
{
  if (!reloaded || self->shows_unfinished ||
      tm_workspace_get_focus(self->workspace).kind != TM_FOCUS_GC)
    follow_focus(self);
}

static void on_zoom(TmCollectionDetails *self)
{
  g_signal_emit_by_name(self, "zoom");
}

static void on_close(TmCollectionDetails *self)
{
  g_signal_emit_by_name(self, "closed");
  tm_workspace_set_focus(self->workspace, (TmFocus){0});
}

void tm_collection_details_set_workspace(TmCollectionDetails *self, TmWorkspace *workspace)
{
  static const TmQuerySteps steps = {.prepare = fill};
  self->workspace = g_object_ref(workspace);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, NULL, &steps);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "focus-changed", G_CALLBACK(follow_focus), self,
                          G_CONNECT_SWAPPED);
}

static void tm_collection_details_dispose(GObject *object)
{
  TmCollectionDetails *self = TM_COLLECTION_DETAILS(object);
  if (self->workspace)
    g_signal_handlers_disconnect_by_data(self->workspace, self);
  g_clear_object(&self->workspace);
  G_OBJECT_CLASS(tm_collection_details_parent_class)->dispose(object);
}

static void tm_collection_details_class_init(TmCollectionDetailsClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_collection_details_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/collection-details.ui");
  gtk_widget_class_bind_template_child(widget_class, TmCollectionDetails, title);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionDetails, body);
  gtk_widget_class_bind_template_callback(widget_class, on_zoom);
  gtk_widget_class_bind_template_callback(widget_class, on_close);
  g_signal_new("zoom", TM_TYPE_COLLECTION_DETAILS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("closed", TM_TYPE_COLLECTION_DETAILS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void tm_collection_details_init(TmCollectionDetails *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
