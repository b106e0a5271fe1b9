#include "recorder/base/methods.h"

#include "recorder/base/names.h"
#include "recorder/base/recorder.h"
#include "recorder/base/room.h"
#include "recorder/base/spool-writer.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAX_METHODS = 1 << 18,
  INDEX_SIZE = 1 << 16,
  LABEL_SIZE = 512,
  MAX_HIDDEN = 8,
};

typedef struct {
  TmMethodId same_hash;
  TmMethodId new_id; /* while renumbering, once it has been carried over */
  uint32_t line;
  const char *file;
  char name[]; /* then the file */
} Method;

TmMethodSlot tm_method_slots[TM_METHOD_SLOTS];

/* A method changes only under the lock once `n_methods` covers it, so the ticker reads it freely.
 */
static Method **methods;
static Method *tables[2][MAX_METHODS + 1]; /* `methods` is one; the other is for renumbering */
static TmRoom room;
static TmMethodId index_by_hash[INDEX_SIZE];
static _Atomic TmMethodId n_methods;
static TmMethodId n_written, n_old;

static struct {
  VALUE owner;
  const char *name;
} hidden[MAX_HIDDEN];
static size_t n_hidden;

void tm_methods_init(void)
{
  methods = tables[0];
  room = tm_room_new(MAX_METHODS);
}

void tm_methods_stop(void)
{
  for (TmMethodId id = 1; id <= n_methods; id++)
    free(methods[id]);
  n_methods = n_written = 0;
  tm_wipe(tables, sizeof tables);
  tm_wipe(index_by_hash, sizeof index_by_hash);
  tm_wipe(tm_method_slots, sizeof tm_method_slots);
}

static TmMethodId *bucket(const char *name, uint32_t line)
{
  uint32_t hash = line;
  for (const char *at = name; *at; at++)
    hash = hash * 31 + (uint8_t)*at;
  return &index_by_hash[hash % INDEX_SIZE];
}

static TmMethodId add(Method *method, TmMethodId *first)
{
  method->same_hash = *first;
  methods[n_methods + 1] = method;
  return *first = ++n_methods;
}

static TmMethodId intern(const char *name, const char *file, uint32_t line)
{
  TmMethodId *first = bucket(name, line);
  for (TmMethodId id = *first; id; id = methods[id]->same_hash)
    if (methods[id]->line == line && strcmp(methods[id]->name, name) == 0 &&
        strncmp(methods[id]->file, file, TM_TEXT_MAX) == 0)
      return id;

  size_t name_size = strlen(name) + 1;
  size_t file_length = strnlen(file, TM_TEXT_MAX);
  Method *method = tm_room_admits(&room, n_methods)
                       ? tm_grow(NULL, 0, sizeof(Method) + name_size + file_length + 1)
                       : NULL;
  if (!method)
    return TM_METHOD_NO_ROOM;
  method->line = line;
  memcpy(method->name, name, name_size);
  method->file = memcpy(method->name + name_size, file, file_length);
  return add(method, first);
}

bool tm_is_own_module(const char *name)
{
  static const char own[] = "TidemarkRecorder";
  return strncmp(name, own, sizeof own - 1) == 0;
}

static const char *name_or_anonymous(VALUE module)
{
  const char *name = tm_name_of_module(module);
  return name ? name : "(anonymous)";
}

void tm_method_label(char *label, size_t size, VALUE owner, const char *name)
{
  VALUE object;
  const char *parts[] = {NULL, "#", name ? name : "(unknown)"};
  if (!tm_singleton_object(owner, &object)) {
    parts[0] = name_or_anonymous(owner);
  } else if (tm_is_module(object)) {
    parts[0] = name_or_anonymous(object);
    parts[1] = ".";
  } else {
    parts[0] = name_or_anonymous(rb_class_real(owner));
    parts[1] = "(singleton)#";
  }
  /* This runs for every method after every GC; snprintf() is several times slower. */
  size_t used = 0;
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    size_t length = strnlen(parts[i], size - 1 - used);
    memcpy(label + used, parts[i], length);
    used += length;
  }
  label[used] = '\0';
}

static bool is_own_file(const char *file)
{
  const char *name = strrchr(file, '/');
  return name &&
         (strcmp(name, "/tidemark_recorder.rb") == 0 || strcmp(name, "/tidemark_watcher.rb") == 0);
}

static const char *file_of(VALUE code)
{
  const char *file = tm_name_of_string(rb_profile_frame_absolute_path(code));
  return file ? file : tm_name_of_string(rb_profile_frame_path(code));
}

bool tm_method_shares_file(TmMethodId method, VALUE code)
{
  const char *file = method - 1 < n_methods ? file_of(code) : NULL;
  return file && strncmp(methods[method]->file, file, TM_TEXT_MAX) == 0;
}

/* `code` is a method entry or an instruction sequence that has a path. */
static TmMethodId intern_with_source(const char *label, VALUE code)
{
  const char *file = file_of(code);
  if (file && is_own_file(file))
    return 0;
  VALUE line = rb_profile_frame_first_lineno(code);
  long number = tm_is_true(line) ? rb_num2long(line) : 0;
  return intern(label, file ? file : "", number > 0 ? (uint32_t)number : 0);
}

bool tm_method_name_is_wanted(const char *name)
{
  for (uint32_t i = 0; name && i < tm_recorder.control->n_collectors; i++)
    if (tm_glob_matches(tm_recorder.control->collectors[i].pattern.method, name))
      return true;
  return false;
}

void tm_methods_hide(VALUE owner, const char *name)
{
  if (n_hidden == MAX_HIDDEN)
    return;
  hidden[n_hidden].owner = owner;
  hidden[n_hidden++].name = name;
}

static bool is_hidden(VALUE owner, const char *name)
{
  for (size_t i = 0; name && i < n_hidden; i++)
    if (owner == hidden[i].owner && strcmp(name, hidden[i].name) == 0)
      return true;
  return false;
}

static void fill(TmMethodSlot *slot, VALUE owner, ID name, VALUE code)
{
  char label[LABEL_SIZE];
  const char *text = tm_name_of_id(name);
  tm_method_label(label, sizeof label, owner, text);
  slot->wanted = tm_method_name_is_wanted(text);
  if (!tm_is_own_module(label) && !is_hidden(owner, text))
    slot->method = code ? intern_with_source(label, code) : intern(label, "", 0);
}

void tm_methods_fill_for_frame(TmMethodSlot *slot, const TmVmFrame *frame)
{
  const TmMethodEntry *entry = tm_frame_method(frame);
  if (entry) {
    /* The entry of a define_method has no source of its own, but its frame has. */
    bool has_source = tm_is_true(rb_profile_frame_path((VALUE)entry));
    fill(slot, entry->owner, entry->called_name, has_source ? (VALUE)entry : frame->iseq);
    return;
  }
  const char *text = frame->iseq ? tm_name_of_string(rb_profile_frame_label(frame->iseq)) : NULL;
  char label[LABEL_SIZE];
  if (text && strcmp(text, "<main>") == 0)
    slot->top_level = intern_with_source("(top)", frame->iseq);
  else if (text && strlen(text) < sizeof label)
    slot->method = intern_with_source(memcpy(label, text, strlen(text) + 1), frame->iseq);
}

void tm_methods_fill_for_c_call(TmMethodSlot *slot, const TmEvent *event)
{
  fill(slot, event->owner, event->called_name, 0);
}

TmMethodId tm_method_of_gc(void)
{
  return intern("(garbage collection)", "", 0);
}

void tm_methods_flush(void)
{
  for (TmMethodId count = n_methods; n_written < count;) {
    const Method *method = methods[++n_written];
    tm_spool_write(TM_RECORD_METHOD, TM_NUMBERS(method->line), method->name, method->file);
  }
}

void tm_methods_after_fork(void)
{
  n_written = 0;
}

static Method **other_table(void)
{
  return tables[methods == tables[0]];
}

void tm_methods_begin_renumbering(void)
{
  methods = other_table();
  n_old = n_methods;
  n_methods = n_written = 0;
  memset(index_by_hash, 0, sizeof index_by_hash);
  memset(tm_method_slots, 0, sizeof tm_method_slots);
}

TmMethodId tm_methods_carry(TmMethodId old)
{
  if (!old || old == TM_METHOD_NO_ROOM)
    return old;
  Method *method = other_table()[old];
  if (!method->new_id)
    method->new_id = add(method, bucket(method->name, method->line));
  return method->new_id;
}

void tm_methods_end_renumbering(uint64_t start)
{
  for (TmMethodId id = 1; id <= n_old; id++) {
    Method *method = other_table()[id];
    if (method->new_id)
      method->new_id = 0;
    else
      free(method);
  }
  tm_room_note_renumbering(&room, n_methods, start);
}
