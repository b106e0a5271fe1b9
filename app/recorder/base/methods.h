/* Gives each distinct name, file and line a number. Works in any hook. */
#pragma once

#include "recorder/base/vm.h"

/* 0 is a frame not worth showing. */
typedef uint32_t TmMethodId;
#define TM_METHOD_NO_ROOM UINT32_MAX

typedef struct {
  VALUE key;
  ID name;
  uint32_t epoch;
  TmMethodId method;
  TmMethodId top_level; /* for a script's own code, which is no method and only has lines */
  bool wanted;          /* some collector names a method so */
} TmMethodSlot;

enum {
  TM_METHOD_SLOTS = 1 << 14
};

extern TmMethodSlot tm_method_slots[TM_METHOD_SLOTS];

void tm_methods_init(void);
void tm_methods_stop(void);

/* The slow halves of the functions below. */
void tm_methods_fill_for_frame(TmMethodSlot *slot, const TmVmFrame *frame);
void tm_methods_fill_for_c_call(TmMethodSlot *slot, const TmEvent *event);

static inline TmMethodSlot *tm_methods_slot(VALUE key, ID name)
{
  return &tm_method_slots[tm_hash_words(key, name) % TM_METHOD_SLOTS];
}

/* Both return whether the slot already holds the answer. */
static inline bool tm_methods_peek(VALUE key, ID name, TmMethodSlot **found)
{
  const TmMethodSlot *slot = *found = tm_methods_slot(key, name);
  return slot->key == key && slot->name == name && slot->epoch == tm_vm_epoch();
}

static inline bool tm_methods_claim(VALUE key, ID name, TmMethodSlot **found)
{
  if (tm_methods_peek(key, name, found))
    return true;
  **found = (TmMethodSlot){.key = key, .name = name, .epoch = tm_vm_epoch()};
  return false;
}

/* A block counts as the method that it is written in. The slot is good until the next call. */
static inline const TmMethodSlot *tm_method_of_frame(const TmVmFrame *frame)
{
  /* A word that is a key is known to be a method entry, without a look at Ruby's heap. */
  VALUE word = frame->env[TM_ENV_METHOD];
  TmMethodSlot *slot;
  if (word && tm_methods_peek(word, 0, &slot))
    return slot;
  const TmMethodEntry *entry = tm_frame_method(frame);
  if (!tm_methods_claim(entry ? (VALUE)entry : frame->iseq, 0, &slot))
    tm_methods_fill_for_frame(slot, frame);
  return slot;
}

static inline const TmMethodSlot *tm_method_of_c_call(const TmEvent *event)
{
  TmMethodSlot *slot;
  if (!tm_methods_claim(event->owner, event->called_name, &slot))
    tm_methods_fill_for_c_call(slot, event);
  return slot;
}

TmMethodId tm_method_of_gc(void);

/* Whether the instruction sequence `code` comes from the method's file. */
bool tm_method_shares_file(TmMethodId method, VALUE code);

/* Whether some collector's method part fits `name`. */
bool tm_method_name_is_wanted(const char *name);

/* Leaves a method of one of Ruby's own classes out of every stack. `name` is not copied. */
void tm_methods_hide(VALUE owner, const char *name);

/* Whether the name of a module, or the label of a method, is the recorder's. */
bool tm_is_own_module(const char *name);

/* Writes "Class#name" or "Class.name". */
void tm_method_label(char *label, size_t size, VALUE owner, const char *name);

/* Writes the methods that the spool lacks. Needs the lock. */
void tm_methods_flush(void);
void tm_methods_after_fork(void);

/* As the call tree's functions of these names, which call the first and the last. */
void tm_methods_begin_renumbering(void);
TmMethodId tm_methods_carry(TmMethodId old);
void tm_methods_end_renumbering(uint64_t start);
