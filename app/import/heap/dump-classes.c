#include "import/heap/dump-classes.h"

#define ANONYMOUS "(anonymous)"
#define RECENT_CLASSES 256
#define MAX_PREPENDED 1000 /* modules between a singleton class and its real one */

/* A class, or a module as some class includes it. */
typedef struct {
  guint64 address, superclass;
  guint32 name; /* in TmDumpNames: that of its instances' class, or TM_NONE */
  bool defers;  /* to its superclass, for that name */
  guint32 row;  /* for its instances, once one has come */
} Class;

struct TmDumpClasses {
  TmHeapGraph *graph;
  const TmDumpNames *names;
  GArray *found;         /* Class */
  GHashTable *by_object; /* Class */
  GHashTable *by_name;   /* rows, by twice their name and whether they are internal */
  GArray *by_spelling;   /* rows and one, by twice a type or detail and whether they are internal */
  const TmAddressIndex *index;
  struct {
    guint32 object, row;
  } recent[RECENT_CLASSES];
  guint32 containers[4], class_row, object_row;
};

static guint32 add_row(TmDumpClasses *classes, TmHeapClass class)
{
  g_array_append_val(classes->graph->classes, class);
  return classes->graph->classes->len - 1;
}

static guint32 intern_row(TmDumpClasses *classes, const char *name, bool is_internal)
{
  g_autofree char *bracketed = is_internal ? g_strconcat("(", name, ")", NULL) : NULL;
  guint32 number = tm_string_table_intern(&classes->graph->strings, bracketed ? bracketed : name);
  gpointer key = GUINT_TO_POINTER(2 * number + is_internal), row = NULL;
  if (!g_hash_table_lookup_extended(classes->by_name, key, NULL, &row)) {
    row = GUINT_TO_POINTER(add_row(classes, (TmHeapClass){number, TM_NONE, is_internal}));
    g_hash_table_insert(classes->by_name, key, row);
  }
  return GPOINTER_TO_UINT(row);
}

static guint32 row_for_spelling(TmDumpClasses *classes, guint32 spelling, bool is_internal)
{
  guint place = 2 * spelling + is_internal;
  if (place >= classes->by_spelling->len)
    g_array_set_size(classes->by_spelling, place + 1);
  guint32 *row = &g_array_index(classes->by_spelling, guint32, place);
  if (!*row) {
    const char *name = spelling < TM_N_DUMP_TYPES ? TM_DUMP_TYPES[spelling].class_name : NULL;
    gboolean is_hidden =
        name && is_internal && (spelling < TM_DUMP_INCLUDED_MODULE || spelling > TM_DUMP_NODE);
    g_autofree char *hidden = is_hidden ? g_strconcat("hidden ", name, NULL) : NULL;
    name = hidden ? hidden : name ? name : tm_dump_name(classes->names, spelling);
    *row = 1 + intern_row(classes, name, is_internal);
  }
  return *row - 1;
}

TmDumpClasses *tm_dump_classes_new(TmHeapGraph *graph, const TmDumpNames *names)
{
  TmDumpClasses *classes = g_new0(TmDumpClasses, 1);
  classes->graph = graph;
  classes->names = names;
  classes->found = g_array_new(FALSE, FALSE, sizeof(Class));
  classes->by_object = g_hash_table_new(NULL, NULL);
  classes->by_name = g_hash_table_new(NULL, NULL);
  classes->by_spelling = g_array_new(FALSE, TRUE, sizeof(guint32));
  intern_row(classes, "root", true);
  for (gsize i = 0; i < G_N_ELEMENTS(classes->containers); i++)
    classes->containers[i] = row_for_spelling(classes, i < 2 ? TM_DUMP_ARRAY : TM_DUMP_HASH, i % 2);
  classes->class_row = row_for_spelling(classes, TM_DUMP_CLASS, false);
  classes->object_row = intern_row(classes, "Object", false);
  return classes;
}

void tm_dump_classes_free(TmDumpClasses *classes)
{
  g_array_unref(classes->found);
  g_hash_table_unref(classes->by_object);
  g_hash_table_unref(classes->by_name);
  g_array_unref(classes->by_spelling);
  g_free(classes);
}

/* Before Ruby 3.0 a singleton class has the name of its real one, such as "Class". */
static gboolean has_own_name(const TmDumpClasses *classes, const TmDumpEntry *entry)
{
  if (entry->name == TM_NONE || entry->is_singleton)
    return FALSE;
  const char *name = tm_dump_name(classes->names, entry->name);
  return !g_str_has_prefix(name, "#<") &&
         (entry->superclass || !(g_str_equal(name, "Class") || g_str_equal(name, "Module")));
}

static guint32 note_module(TmDumpClasses *classes, const TmDumpEntry *entry)
{
  bool is_included = entry->type == TM_DUMP_INCLUDED_MODULE;
  Class class = {entry->address, entry->superclass, entry->name,
                 .defers = is_included || entry->is_singleton, .row = TM_NONE};
  if (entry->is_singleton && class.name == TM_NONE)
    class.name = entry->real_class_name;
  if (entry->type != TM_DUMP_MODULE)
    g_array_append_val(classes->found, class);

  guint32 row = row_for_spelling(classes, entry->type, is_included || !entry->class_address);
  if (!has_own_name(classes, entry))
    return row;
  TmStringTable *strings = &classes->graph->strings;
  return add_row(
      classes,
      (TmHeapClass){tm_string_table_intern(strings, TM_DUMP_TYPES[entry->type].class_name),
                    tm_string_table_intern(strings, tm_dump_name(classes->names, entry->name))});
}

guint32 tm_dump_classes_note(TmDumpClasses *classes, const TmDumpEntry *entry)
{
  if (entry->type >= TM_DUMP_CLASS && entry->type <= TM_DUMP_INCLUDED_MODULE)
    return note_module(classes, entry);
  bool is_internal =
      !entry->class_address || entry->type == TM_DUMP_MEMO || entry->type == TM_DUMP_NODE;
  return row_for_spelling(classes, entry->detail != TM_NONE ? entry->detail : entry->type,
                          is_internal);
}

void tm_dump_classes_link(TmDumpClasses *classes, const TmAddressIndex *index)
{
  for (guint i = 0; i < classes->found->len; i++) {
    Class *class = &g_array_index(classes->found, Class, i);
    g_hash_table_insert(classes->by_object,
                        GUINT_TO_POINTER(tm_address_index_find(index, class->address)), class);
  }
  classes->index = index;
}

static Class *find_class(const TmDumpClasses *classes, guint32 object)
{
  return g_hash_table_lookup(classes->by_object, GUINT_TO_POINTER(object));
}

/* TM_NONE if that object is no class. */
static guint32 row_for_instances(TmDumpClasses *classes, guint32 class_object)
{
  Class *own = find_class(classes, class_object);
  if (!own || own->row != TM_NONE)
    return own ? own->row : TM_NONE;
  const Class *real = own;
  for (int steps = 0; real && real->name == TM_NONE && real->defers && steps < MAX_PREPENDED;
       steps++)
    real = find_class(classes, tm_address_index_find(classes->index, real->superclass));
  const char *name = real && real->name != TM_NONE ? tm_dump_name(classes->names, real->name) : "";
  /* Ruby 2 names an anonymous class by its address. */
  if (!*name || (g_str_has_prefix(name, "#<Class:0x") && g_str_has_suffix(name, ">")))
    name = ANONYMOUS;
  return own->row = intern_row(classes, name, false);
}

guint32 tm_dump_classes_settle(TmDumpClasses *classes, guint32 noted, guint32 class_object)
{
  const TmHeapClass *class = &g_array_index(classes->graph->classes, TmHeapClass, noted);
  if (class->is_internal || class->own_name != TM_NONE || noted == classes->class_row ||
      class_object == TM_NONE)
    return noted;
  guint place = class_object % RECENT_CLASSES;
  if (classes->recent[place].object != class_object) {
    classes->recent[place].object = class_object;
    classes->recent[place].row = row_for_instances(classes, class_object);
  }
  /* C data of no better class, such as the allocation tracer's table, goes by its own name. */
  guint32 row = classes->recent[place].row;
  return row != TM_NONE && row != classes->object_row ? row : noted;
}

gboolean tm_dump_classes_have_elements(const TmDumpClasses *classes, guint32 noted)
{
  const guint32 *rows = classes->containers;
  return noted == rows[0] || noted == rows[1] || noted == rows[2] || noted == rows[3];
}
