#include "analysis/memory/wording.h"

#include "analysis/common.h"
#include "core/memory-import.h"

#include <glib/gi18n.h>

static const char *word_bytes(TmWords *words, double bytes)
{
  return tm_words_value(words, bytes, TM_UNIT_BYTES);
}

static const char *word_time(TmWords *words, const TmSession *session, double time)
{
  return session->clock == TM_CLOCK_ORDER
             ? tm_words_take(words, g_strdup_printf("#%s", tm_words_count(words, time)))
             : tm_words_value(words, time, TM_UNIT_INSTANT);
}

void tm_say_rise(GString *text, const TmSession *session, const TmDiagnosis *diagnosis,
                 TmBasis basis)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmRise *rise = basis == TM_BASIS_RESIDENT ? &diagnosis->growth.resident
                       : basis == TM_BASIS_KEPT   ? &diagnosis->kept.rise
                                                  : &diagnosis->growth.survivors;
  TmUnit unit = basis == TM_BASIS_SURVIVORS ? diagnosis->growth.survivor_unit : TM_UNIT_BYTES;
  const char *from = tm_words_value(words, rise->from.value, unit);
  const char *to = tm_words_value(words, rise->to.value, unit);
  const char *start = word_time(words, session, rise->from.time);
  const char *end = word_time(words, session, rise->to.time);
  if (basis == TM_BASIS_RESIDENT)
    tm_say(text, _("Resident memory rose from %s to %s between %s and %s."), from, to, start, end);
  else if (basis == TM_BASIS_SURVIVORS)
    tm_say(text, _("The objects that survive GC rose from %s to %s between %s and %s."), from, to,
           start, end);
  else if (tm_session_is_heap_dump(session))
    tm_say(text, _("The heap rose from %s in the first dump to %s in the last."), from, to);
  else if (diagnosis->kept.error > 0)
    tm_say(text, _("The objects that are kept gained %s ± %s between %s and %s."),
           word_bytes(words, tm_rise_gain(rise)), word_bytes(words, diagnosis->kept.error), start,
           end);
  else
    tm_say(text, _("The objects that are kept rose from %s to %s between %s and %s."), from, to,
           start, end);
}

static void say_retained(GString *text, const TmSession *session, const TmDiagnosis *diagnosis)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmGrowth *growth = &diagnosis->growth;
  if (diagnosis->basis != TM_BASIS_RESIDENT && growth->resident.shape == TM_RISE_SUSTAINED)
    tm_say_rise(text, session, diagnosis, TM_BASIS_RESIDENT);
  if (diagnosis->basis != TM_BASIS_RESIDENT)
    return;
  if (diagnosis->kept_gain >= tm_rise_gain(&growth->resident) / 4)
    tm_say(text, _("Objects that are kept account for about %s of that."),
           word_bytes(words, fmin(diagnosis->kept_gain, tm_rise_gain(&growth->resident))));
  else if (growth->survivors.shape == TM_RISE_SUSTAINED && tm_survivors_may_explain(growth))
    tm_say_rise(text, session, diagnosis, TM_BASIS_SURVIVORS);
  else
    tm_say(text,
           _("Ruby took %s for the buffers of its objects, and GC did not free them: large strings "
             "or arrays are kept."),
           word_bytes(words, diagnosis->gains.buffers));
  if (!diagnosis->kept.sizes && growth->survivors.shape != TM_RISE_SUSTAINED)
    tm_say(text, "%s", _("Native code that leaks from Ruby’s own malloc looks the same."));
}

static void say_native(GString *text, const TmDiagnosis *diagnosis)
{
  g_autoptr(TmWords) words = tm_words_new();
  tm_say(text,
         _("Ruby’s heap and buffers account for at most %s of that, so the rest is outside Ruby’s "
           "objects."),
         word_bytes(words, fmax(tm_diagnosis_in_ruby(diagnosis), 0)));
  if (diagnosis->gains.malloc_used >= diagnosis->gains.resident / 2)
    tm_say(text, "%s", _("It was taken from malloc, and is still in use there."));
  else if (!isnan(diagnosis->gains.malloc_used))
    tm_say(text, "%s",
           _("Most of it was not taken from malloc: it may be threads’ stacks, JIT code or mapped "
             "memory."));
  if (diagnosis->kept.rise.shape == TM_RISE_SUSTAINED ||
      diagnosis->growth.survivors.shape == TM_RISE_SUSTAINED)
    tm_say(text, "%s",
           _("Ever more objects are kept too. If they wrap native memory without telling Ruby its "
             "size, they are the cause."));
}

static void say_free(GString *text, const TmSession *session, const TmDiagnosis *diagnosis)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmIdle *idle = &diagnosis->idle;
  gboolean is_idle = diagnosis->basis == TM_BASIS_IDLE;
  double in_malloc = is_idle ? idle->in_malloc : diagnosis->gains.malloc_free;
  double in_heap = is_idle ? idle->in_heap : diagnosis->gains.free_slots;
  /* Each part's gain is taken from its floor, so together they can exceed the whole. */
  double scale =
      is_idle ? 1 : fmin(diagnosis->gains.resident / (fmax(in_malloc, 0) + fmax(in_heap, 0)), 1);
  in_malloc *= scale;
  in_heap *= scale;
  if (is_idle)
    tm_say(text, _("Resident memory is %s at %s."), word_bytes(words, idle->resident),
           word_time(words, session, idle->times.end));
  if (in_malloc > 0 && !(in_malloc < in_heap / 10))
    tm_say(text, _("Of that, %s is free inside malloc."), word_bytes(words, in_malloc));
  if (in_heap > 0 && !(in_heap < in_malloc / 10))
    tm_say(text, _("Free slots in Ruby’s heap take %s."), word_bytes(words, in_heap));
  tm_say(text, "%s",
         _("It is not given back, as happens when what is still in use lies scattered among it."));
}

static void say_unexplained(GString *text, const TmDiagnosis *diagnosis)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmGrowth *growth = &diagnosis->growth;
  if (diagnosis->basis == TM_BASIS_NONE)
    tm_say(text, "%s",
           _("Ruby’s heap keeps growing, and the log does not tell how much of it is in use."));
  else if (diagnosis->kept.sees_all)
    tm_say(text, "%s",
           _("The objects that are kept do not explain it, and this data cannot tell a native "
             "library’s leak from fragmentation in malloc."));
  else if (growth->survivors.shape == TM_RISE_UNSEEN && isnan(growth->survivor_gain))
    tm_say(text, "%s",
           _("This data does not tell how many objects survive GC, so it cannot tell kept objects "
             "from a native library’s leak, or from fragmentation in malloc."));
  else if (growth->survivors.shape >= TM_RISE_UNCLEAR && tm_survivors_may_explain(growth))
    tm_say(text,
           _("The objects that survive GC rose too, by %s, though no major GC has shown whether "
             "they are garbage."),
           tm_words_value(words, round(growth->survivor_gain), growth->survivor_unit));
  else
    tm_say(text, "%s",
           _("The number of objects in Ruby’s heap does not explain it. This data cannot tell "
             "native memory that leaks from fragmentation in malloc, or from a few large strings "
             "or arrays that are kept."));
}

static void say_steady(GString *text, const TmSession *session, const TmDiagnosis *diagnosis)
{
  if (tm_session_is_heap_dump(session))
    tm_say(text, "%s",
           diagnosis->basis == TM_BASIS_NONE
               ? _("The last dump is hardly larger than the first, if at all.")
               : _("It had levelled off by the last."));
  else if (diagnosis->basis != TM_BASIS_NONE)
    tm_say(text, "%s",
           _("What the program keeps did not go on rising with it: that is room for garbage, in "
             "Ruby’s heap and in malloc."));
  else if (diagnosis->growth.resident.shape == TM_RISE_UNSEEN)
    tm_say(text, "%s",
           _("Ruby’s heap does not keep rising after warming up. This data does not show resident "
             "memory."));
  else if (diagnosis->kept.sees_all)
    tm_say(
        text, "%s",
        _("Neither resident memory nor the objects that are kept go on rising after warming up."));
  else
    tm_say(text, "%s", _("Resident memory does not keep rising after warming up."));
}

void tm_say_evidence(GString *text, const TmSession *session, const TmDiagnosis *diagnosis)
{
  if (tm_diagnosis_rise(diagnosis))
    tm_say_rise(text, session, diagnosis, diagnosis->basis);
  switch (diagnosis->answer) {
  case TM_MEMORY_RETAINED:
    say_retained(text, session, diagnosis);
    break;
  case TM_MEMORY_NATIVE:
    say_native(text, diagnosis);
    break;
  case TM_MEMORY_FRAGMENTATION:
    say_free(text, session, diagnosis);
    break;
  case TM_MEMORY_UNCOLLECTED:
    tm_say(text, "%s",
           !session->recorded ? _("No GC ran in that time.")
           : diagnosis->growth.gc_resumed
               ? _("GC was disabled, and did not run until the end of that time.")
               : _("GC was disabled, and never ran again."));
    break;
  case TM_MEMORY_GROWING:
    say_unexplained(text, diagnosis);
    break;
  case TM_MEMORY_STEADY:
    say_steady(text, session, diagnosis);
    break;
  case TM_MEMORY_UNKNOWN:
    if (diagnosis->awaits_major)
      tm_say(
          text, "%s",
          _("Ruby’s objects can account for it, but most of it came after the last major GC, and "
            "only a major GC tells kept objects from old garbage."));
    break;
  }
}
