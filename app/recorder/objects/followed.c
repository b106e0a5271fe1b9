#include "recorder/objects/followed.h"

#include "recorder/base/gc-state.h"
#include "recorder/base/recorder.h"
#include "recorder/base/room.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/texts.h"
#include "recorder/objects/marks.h"
#include "recorder/objects/shapes.h"

#include <sys/mman.h>

enum {
  MAX_OBJECTS = 1 << 20,
  MAX_CALM = 6,
};

static TmFollowed *objects;
static uint32_t capacity;
static bool follows_to_the_end;

static struct Table {
  size_t count;
  _Atomic size_t most;
  uint32_t last_id;
  size_t markings, majors; /* by Ruby's counts, as the table was last brought up to date */
  uint64_t judged_at;
  uint32_t looks;
  bool is_exiting, has_ended;
} table;

static void end_at(uint64_t time)
{
  if (follows_to_the_end && !table.has_ended && !table.is_exiting) {
    tm_lock();
    TM_WRITE(TM_RECORD_OBJECTS_END, time);
    tm_unlock();
  }
  table.count = 0;
  table.has_ended = true;
}

/* After a GC that Ruby did not announce, any address in the table may be a freed object's. */
static bool is_up_to_date(void)
{
  return table.markings == tm_marks_count_markings();
}

static void give_up_after_unseen_gc(void)
{
  table.markings = tm_marks_count_markings();
  if (table.count == 0)
    return;
  if (!table.is_exiting)
    tm_spool_notice(TM_NOTICE_OBJECTS_LOST, 0, NULL);
  end_at(table.judged_at);
}

static bool can_be_read(void)
{
  if (!objects || table.has_ended || tm_recorder.phase != TM_PHASE_RECORDING)
    return false;
  if (!is_up_to_date())
    give_up_after_unseen_gc();
  return !table.has_ended;
}

/* Ruby calls this after it has moved objects. */
static void follow_moves(void *unused)
{
  if (tm_recorder.phase != TM_PHASE_RECORDING)
    return;
  for (size_t i = 0; table.markings == rb_gc_count() && i < table.count; i++)
    objects[i].object = rb_gc_location(objects[i].object);
}

void tm_followed_prepare(void)
{
  static const RubyDataType type = {"tidemark/followed", .compact = follow_moves};
  rb_gc_register_mark_object(rb_data_typed_object_wrap(0, &table, &type));
}

bool tm_followed_init(bool to_the_end)
{
  follows_to_the_end = to_the_end;
  capacity = to_the_end ? tm_room_new(MAX_OBJECTS).capacity : MAX_OBJECTS;
  objects = tm_sites_init() ? tm_reserve(MAX_OBJECTS * sizeof *objects) : NULL;
  return objects != NULL;
}

void tm_followed_stop(void)
{
  if (objects)
    munmap(objects, MAX_OBJECTS * sizeof *objects);
  objects = NULL;
  table = (struct Table){0};
  tm_sites_stop();
}

void tm_followed_begin(void)
{
  madvise(objects, MAX_OBJECTS * sizeof *objects, MADV_DONTNEED);
  table = (struct Table){.markings = tm_marks_count_markings(), .judged_at = tm_now()};
  tm_sites_begin();
}

const TmFollowed *tm_followed_objects(size_t *count)
{
  *count = follows_to_the_end && table.count > 0 && is_up_to_date() ? table.count : 0;
  return objects;
}

uint64_t tm_followed_bytes(void)
{
  return objects ? table.most * sizeof *objects + tm_sites_bytes() : 0;
}

float tm_followed_fullness(void)
{
  return (float)table.count / (float)capacity;
}

uint32_t tm_followed_next_id(void)
{
  return table.last_id + 1;
}

void tm_followed_add(VALUE object, uint32_t class_name, TmSiteShare share)
{
  objects[table.count++] = (TmFollowed){object, ++table.last_id, class_name, share};
  if (table.count > table.most)
    table.most = table.count;
  if (table.count == capacity || table.last_id == UINT32_MAX) {
    tm_spool_notice(TM_NOTICE_OBJECTS_FULL, capacity, NULL);
    tm_followed_end();
  }
}

/* Its class may have been given a name since, or the object been revealed. */
static void report(TmFollowed *followed, size_t bytes)
{
  TmText *text = tm_text_of_class(tm_object_class_name(followed->object));
  bool is_renamed = text && text->number != followed->class_name;
  bool is_resized = !followed->is_measured || (float)bytes != followed->share.bytes;
  followed->is_measured = true;
  followed->calm = is_resized ? 0 : followed->calm + (followed->calm < MAX_CALM);
  if (is_resized)
    tm_sites_note_size(&followed->share, (float)bytes);
  else if (!is_renamed)
    return;
  tm_lock();
  if (is_renamed) {
    followed->class_name = tm_text_number(text);
    TM_WRITE(TM_RECORD_OBJECT_SIZE, followed->id, tm_now(), bytes, followed->class_name);
  } else {
    TM_WRITE(TM_RECORD_OBJECT_SIZE, followed->id, tm_now(), bytes);
  }
  tm_unlock();
}

/* A gem's function could start a GC, which would rearrange the table. False if it has. */
static bool measure_at_safe_point(TmFollowed *followed)
{
  size_t markings = table.markings, gcs = rb_gc_count();
  size_t bytes = rb_obj_memsize_of(followed->object);
  if (markings != table.markings || gcs != rb_gc_count() || table.has_ended)
    return false;
  report(followed, bytes);
  return true;
}

void tm_followed_measure_all(void)
{
  if (tm_gc_is_running() || !can_be_read())
    return;
  for (size_t i = 0; i < table.count; i++) {
    TmFollowed *followed = &objects[i];
    if (followed->has_settled || followed->has_survived ||
        tm_object_has_plain_size(followed->object)) {
      if (!measure_at_safe_point(followed))
        return;
    } else {
      report(followed, tm_object_slot_size(followed->object));
    }
  }
}

static bool is_due(const TmFollowed *followed)
{
  if (followed->is_measured && !follows_to_the_end)
    return false;
  return ((table.looks + followed->id) & ((1U << followed->calm) - 1)) == 0;
}

bool tm_followed_look(void)
{
  if (!can_be_read())
    return false;
  table.looks++;
  for (size_t i = 0; i < table.count; i++) {
    TmFollowed *followed = &objects[i];
    if (!is_due(followed))
      continue;
    if (!followed->has_settled && !tm_object_has_plain_size(followed->object))
      followed->has_settled = true;
    else if (!measure_at_safe_point(followed))
      break;
  }
  return table.count > 0;
}

/* Nothing has been swept yet, so it is still whole. */
static void bury(TmFollowed *followed)
{
  if (tm_object_has_plain_size(followed->object))
    report(followed, rb_obj_memsize_of(followed->object));
  else if (!followed->is_measured)
    report(followed, tm_object_slot_size(followed->object));
  tm_sites_note_death(&followed->share);
  if (!follows_to_the_end || table.is_exiting)
    return;
  tm_lock();
  TM_WRITE(TM_RECORD_OBJECT_FREED, followed->id, table.judged_at);
  tm_unlock();
}

/* Returns whether it stays in the table. */
static bool judge(TmFollowed *followed)
{
  TmMark mark = tm_mark_of(followed->object);
  if (mark == TM_MARK_NONE) {
    bury(followed);
    return false;
  }
  followed->has_survived = true;
  followed->is_old = mark == TM_MARK_OLD;
  if (!follows_to_the_end && followed->is_measured) {
    tm_sites_note_death(&followed->share);
    return false;
  }
  tm_sites_note_survival(&followed->share);
  return true;
}

void tm_followed_end_marking(void)
{
  if (table.markings + 1 != rb_gc_count())
    give_up_after_unseen_gc();
  bool is_major = table.majors != tm_marks_count_majors();
  table.markings = rb_gc_count();
  table.majors = tm_marks_count_majors();
  table.judged_at = tm_now();

  size_t left = 0;
  for (size_t i = 0; i < table.count; i++) {
    if ((is_major || !objects[i].is_old) && !judge(&objects[i]))
      continue;
    if (left != i)
      objects[left] = objects[i];
    left++;
  }
  table.count = left;
}

void tm_followed_note_exit(void)
{
  table.is_exiting = true;
}

void tm_followed_end(void)
{
  end_at(tm_now());
}

bool tm_followed_has_ended(void)
{
  return table.has_ended;
}
