#include "import/gc/gc-record.h"

#include <string.h>

#define N_SLOTS 512

/* Bounds every figure, so that sums and conversions stay finite. */
#define MAX_FIGURE 1e18

typedef struct {
  char name[39];
  guint8 length;
  int key;
} Spelling;

static const struct {
  const char *name;
  int key;
} OTHER_NAMES[] = {
    {"GC_FLAGS", TM_KEY_FLAGS},
    {"GC_IS_MARKED", TM_KEY_IS_MARKED},
    {"HAVE_FINALIZE", TM_KEY_HAVE_FINALIZER},
    {"HEAP_USE_SLOTS", TM_GC_HEAP_PAGES},
    {"REMEMBED_NORMAL_OBJECTS", TM_GC_REMEMBERED_NORMAL},
    {"REMEMBED_SHADY_OBJECTS", TM_GC_REMEMBERED_SHADY},
    {"major_by", TM_KEY_MAJOR_BY},
    {"gc_by", TM_KEY_GC_BY},
    {"have_finalizer", TM_KEY_HAVE_FINALIZER},
    {"immediate_sweep", TM_KEY_IMMEDIATE_SWEEP},
    {"weak_references_count", TM_GC_WEAK_REFERENCES},
    {"retained_weak_references_count", TM_GC_RETAINED_WEAK_REFERENCES},
    {"TIDEMARK_PROCESS", TM_KEY_PROCESS},
    {"TIDEMARK_PID", TM_KEY_PID},
    {"TIDEMARK_RUBY", TM_KEY_RUBY},
    {"TIDEMARK_MAJOR", TM_KEY_MAJOR},
    {"TIDEMARK_COLLECTED", TM_KEY_COLLECTED},
    {"TIDEMARK_COMPACTED", TM_KEY_COMPACTED},
    {"TIDEMARK_UNFINISHED", TM_KEY_UNFINISHED},
};

/* Every word of the input is looked up, so the hash reads only three of its letters. */
static inline guint first_slot(const char *name, gsize length)
{
  guint letters = (name[3] & 31) * 67 + (name[length / 2] & 31) * 29 + (name[length - 1] & 31) * 7;
  return (letters + length * 101) % N_SLOTS;
}

static void add_spelling(Spelling *slots, const char *name, int key)
{
  guint slot = first_slot(name, strlen(name));
  while (slots[slot].length)
    slot = (slot + 1) % N_SLOTS;
  slots[slot].length = g_strlcpy(slots[slot].name, name, sizeof slots[slot].name);
  slots[slot].key = key;
}

static const Spelling *get_spellings(void)
{
  static Spelling slots[N_SLOTS];
  static gsize ready;
  if (g_once_init_enter(&ready)) {
    for (int field = 0; field < TM_GC_N_FIELDS; field++) {
      const TmGcFieldInfo *info = tm_gc_field_info(field);
      g_autofree char *id = g_ascii_strup(info->id, -1);
      g_autofree char *own_key = g_strconcat("TIDEMARK_", id, NULL);
      add_spelling(slots, info->ruby_key ? info->ruby_key : own_key, field);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(OTHER_NAMES); i++)
      add_spelling(slots, OTHER_NAMES[i].name, OTHER_NAMES[i].key);
    g_once_init_leave(&ready, 1);
  }
  return slots;
}

int tm_gc_key_find(const char *name, gsize length)
{
  if (length < strlen("gc_by"))
    return TM_NO_KEY;
  const Spelling *slots = get_spellings();
  for (guint slot = first_slot(name, length); slots[slot].length; slot = (slot + 1) % N_SLOTS)
    if (slots[slot].length == length && (memcmp(slots[slot].name, name, length) == 0 ||
                                         g_ascii_strncasecmp(slots[slot].name, name, length) == 0))
      return slots[slot].key;
  return TM_NO_KEY;
}

const char *tm_gc_record_get_word(const TmGcRecord *record, int key)
{
  const char *word = record->words[key - TM_KEY_MAJOR_BY];
  return tm_gc_record_has(record, key) && *word ? word : NULL;
}

/* A forked child's clock can be negative. */
static gboolean may_be_negative(int key)
{
  return key == TM_GC_INVOKE_CPU || key == TM_GC_INVOKE_WALL || key == TM_GC_START;
}

void tm_gc_record_set(TmGcRecord *record, int key, double number)
{
  if (key >= TM_KEY_MAJOR_BY)
    return;
  if (!(fabs(number) <= MAX_FIGURE) || (number < 0 && !may_be_negative(key))) {
    record->damaged |= (TM_KEY_BIT(key) & TM_COST_KEYS) != 0;
    return;
  }
  /* Ruby 2.0 shows a true GC_IS_MARKED as 0. */
  record->numbers[key] = key == TM_KEY_IS_MARKED ? 1 : number;
  record->known |= TM_KEY_BIT(key);
}

static inline gboolean is_word(const char *word, gsize length, const char *lower_case)
{
  if (length != strlen(lower_case))
    return FALSE;
  for (gsize i = 0; i < length; i++)
    if ((word[i] | 0x20) != lower_case[i])
      return FALSE;
  return TRUE;
}

static gboolean is_nil(const char *word, gsize length)
{
  return length == 0 || is_word(word, length, "null") || is_word(word, length, "nil") ||
         is_word(word, length, "none") || is_word(word, length, "na") ||
         is_word(word, length, "n/a") || is_word(word, length, "nan") || is_word(word, length, "-");
}

void tm_gc_record_set_word(TmGcRecord *record, int key, const char *word, gsize length)
{
  if (key == TM_KEY_FLAGS)
    return;
  if (key >= TM_KEY_MAJOR_BY) {
    char *kept = record->words[key - TM_KEY_MAJOR_BY];
    length = is_nil(word, length) ? 0 : MIN(length, TM_WORD_SIZE - 1);
    for (gsize i = 0; i < length; i++)
      kept[i] = word[i] >= 'A' && word[i] <= 'Z' ? word[i] | 0x20 : word[i];
    kept[length] = '\0';
    record->known |= TM_KEY_BIT(key);
  } else if (key < TM_KEY_MAJOR) {
    record->damaged |= !is_nil(word, length);
  } else if (is_word(word, length, "false") || is_word(word, length, "true")) {
    record->numbers[key] = length == strlen("true");
    record->known |= TM_KEY_BIT(key);
  }
}

void tm_gc_record_add_flag(TmGcRecord *record, const char *flag, gsize length)
{
  const gsize prefix = strlen("CAUSED_BY_");
  g_autofree char *name = g_strndup(flag, length);
  if (g_str_equal(name, "major_gc") || g_str_equal(name, "minor_gc"))
    tm_gc_record_set(record, TM_KEY_MAJOR, name[1] == 'a');
  else if (g_str_equal(name, "HAVE_FINALIZE"))
    tm_gc_record_set(record, TM_KEY_HAVE_FINALIZER, 1);
  else if (g_str_has_prefix(name, "CAUSED_BY_"))
    tm_gc_record_set_word(record, TM_KEY_GC_BY, flag + prefix, length - prefix);
}

void tm_gc_record_copy_flags(TmGcRecord *record, const TmGcRecord *from)
{
  guint64 flags = from->known & TM_FLAG_KEYS;
  for (int key = 0; key < TM_KEY_FLAGS; key++) {
    if (!(flags & TM_KEY_BIT(key)))
      continue;
    if (key < TM_KEY_MAJOR_BY)
      record->numbers[key] = from->numbers[key];
    else
      memcpy(record->words[key - TM_KEY_MAJOR_BY], from->words[key - TM_KEY_MAJOR_BY],
             TM_WORD_SIZE);
  }
  record->known |= flags;
}
