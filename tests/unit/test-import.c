#include "import/decode/number.h"
#include "import/load.h"

#include <string.h>

static TmSession *load(const char *text)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
  g_autoptr(GError) error = NULL;
  TmSession *session = tm_load_bytes(bytes, NULL, &error);
  g_assert_no_error(error);
  return session;
}

static double first(const TmSession *session, TmGcField field)
{
  return tm_gc_table_get(&session->gcs, 0, field);
}

static void test_numbers_round_as_strtod_does(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 300000; round++) {
    char text[40] = "-";
    int length = g_rand_int_range(random, 3, 32), zeros = g_rand_int_range(random, 0, length);
    for (int i = 1; i <= length; i++)
      text[i] = (char)('0' + (i <= zeros ? 0 : g_rand_int_range(random, 0, 10)));
    if (round % 5)
      text[g_rand_int_range(random, 2, length)] = '.';
    const char *number = text + round % 2;
    double value = NAN;
    g_assert_true(tm_read_number(number, &value) == text + length + 1);
    g_assert_cmpfloat(value, ==, g_ascii_strtod(number, NULL));
  }
}

static void test_every_key_reaches_its_field(void)
{
  g_autoptr(GString) json =
      g_string_new("[{\"GC_FLAGS\":{\"major_by\":\"oldgen\",\"gc_by\":\"capi\","
                   "\"have_finalizer\":true,\"immediate_sweep\":false,"
                   "\"weak_references_count\":70,"
                   "\"retained_weak_references_count\":71}");
  for (int field = 0; field < TM_GC_N_FIELDS; field++)
    if (tm_gc_field_info(field)->ruby_key)
      g_string_append_printf(json, ",\"%s\":%d", tm_gc_field_info(field)->ruby_key, field);
  g_autoptr(TmSession) session = load(g_string_append(json, ",\"GC_IS_MARKED\":true}]")->str);

  for (int field = 0; field < TM_GC_N_FIELDS; field++)
    if (tm_gc_field_info(field)->ruby_key)
      g_assert_cmpfloat(first(session, field), ==, field);
  g_assert_cmpfloat(first(session, TM_GC_WEAK_REFERENCES), ==, 70);
  g_assert_cmpfloat(first(session, TM_GC_RETAINED_WEAK_REFERENCES), ==, 71);
  g_assert_cmpfloat(first(session, TM_GC_START), ==, TM_GC_INVOKE_WALL);
  g_assert_cmpint(session->clock, ==, TM_CLOCK_WALL);

  const TmGc *gc = session->gcs.rows;
  g_assert_cmpstr(tm_gc_table_cause(&session->gcs, gc->major_by), ==, "oldgen");
  g_assert_cmpstr(tm_gc_table_cause(&session->gcs, gc->gc_by), ==, "capi");
  g_assert_true(gc->major == TM_YES && gc->have_finalizer == TM_YES && gc->is_marked == TM_YES);
  g_assert_true(gc->immediate_sweep == TM_NO && !session->phases_are_cpu);
}

static void test_old_spellings(void)
{
  g_autoptr(TmSession) session =
      load("[{:GC_FLAGS=>[:major_gc, :CAUSED_BY_MALLOC], :GC_TIME=>0.5, :GC_INVOKE_TIME=>2.5, "
           ":GC_IS_MARKED=>0, :GC_MARK_TIME=>0.25, :HEAP_USE_SLOTS=>7, :HAVE_FINALIZE=>true, "
           ":REMEMBED_SHADY_OBJECTS=>3}, {:GC_TIME=>0.1, :GC_INVOKE_TIME=>3.0, "
           ":HEAP_USE_SIZE=>0, :HEAP_TOTAL_SIZE=>0, :GC_IS_MARKED=>false}]");
  const TmGc *gc = session->gcs.rows;
  g_assert_true(gc->major == TM_YES && gc->is_marked == TM_YES && gc->have_finalizer == TM_YES);
  g_assert_cmpstr(tm_gc_table_cause(&session->gcs, gc->gc_by), ==, "malloc");
  g_assert_cmpfloat(first(session, TM_GC_HEAP_PAGES), ==, 7);
  g_assert_cmpfloat(first(session, TM_GC_REMEMBERED_SHADY), ==, 3);
  g_assert_cmpfloat(first(session, TM_GC_MARK), ==, 0.25);
  g_assert_true(session->phases_are_cpu && session->clock == TM_CLOCK_CPU);
  g_assert_true(gc[1].is_marked == TM_NO && gc[1].unfinished && gc[1].major == TM_UNKNOWN);
  g_assert_true(isnan(tm_gc_table_get(&session->gcs, 1, TM_GC_HEAP_USED_BYTES)));
}

static void test_detail_with_every_build_option(void)
{
  g_autoptr(TmSession) session =
      load("1 0.129 997720 1534080 38352 0.71968500000000001915\n\nMore detail.\n"
           "Index Flags Allocate Inc. Allocate Limit Allocated Size Use Page Mark Time(ms) "
           "Sweep Time(ms) Prepare Time(ms) LivingObj FreeObj RemovedObj EmptyObj OldgenObj "
           "RemNormObj RemShadObj MaxRSS(KB) MinorFLT MajorFLT\n"
           "1 N/F/CAPI__! 11 12 13 94 250.000000000000 500.000000000000 125.000000000000 "
           "21 22 23 24 31 32 33 41 42 43\n");
  const struct {
    TmGcField field;
    double value;
  } wanted[] = {
      {TM_GC_MALLOC_INCREASE, 11}, {TM_GC_MALLOC_LIMIT, 12},     {TM_GC_HEAP_PAGES, 94},
      {TM_GC_MARK_CPU, 0.25},      {TM_GC_SWEEP, 0.5},           {TM_GC_PREPARE_CPU, 0.125},
      {TM_GC_HEAP_LIVE_SLOTS, 21}, {TM_GC_EMPTY_OBJECTS, 24},    {TM_GC_OLD_OBJECTS, 31},
      {TM_GC_MAX_RSS, 41 << 20},   {TM_GC_REMEMBERED_SHADY, 33}, {TM_GC_MAJOR_FAULTS, 43},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++)
    g_assert_cmpfloat(first(session, wanted[i].field), ==, wanted[i].value);
  g_assert_cmpstr(tm_gc_table_cause(&session->gcs, session->gcs.rows->gc_by), ==, "capi");
}

static void test_jruby_units(void)
{
  g_autoptr(TmSession) session =
      load("3  G1 Old Generation  0.0074  85730  63229  22500  111232  0.0440000000\n");
  g_assert_cmpfloat_with_epsilon(first(session, TM_GC_START), 7.4, 1e-9);
  g_assert_cmpfloat(first(session, TM_GC_CPU), ==, 0.044);
  g_assert_cmpfloat(first(session, TM_GC_HEAP_USED_BYTES), ==, 63229 * 1024);
  g_assert_cmpfloat(first(session, TM_GC_HEAP_TOTAL_BYTES), ==, 111232 * 1024);
}

static void test_a_redefined_jruby_method_has_its_own_location(void)
{
  g_autoptr(TmSession) session =
      load("{\"total_time\":1,\"thread_name\":\"main\",\"methods\":["
           "{\"id\":\"7\",\"name\":\"A#m\"},{\"id\":\"8\",\"name\":\"A#m\"}]}");
  g_assert_cmpuint(session->methods->len, ==, TM_METHOD_GC + 3);
  for (guint32 i = TM_METHOD_GC + 1; i < session->methods->len; i++) {
    const TmMethod *method = tm_session_method(session, i);
    g_assert_cmpstr(method->name, ==, "A#m");
    g_assert_cmpuint(tm_session_location(session, method->location)->method, ==, i);
  }
}

static void test_cancelling(void)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GBytes) bytes = g_bytes_new_static("[]", 2);
  g_autoptr(GError) error = NULL;
  TmProgress progress = {cancellable};
  g_cancellable_cancel(cancellable);
  g_assert_null(tm_load_bytes(bytes, &progress, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/import/numbers", test_numbers_round_as_strtod_does);
  g_test_add_func("/import/every-key", test_every_key_reaches_its_field);
  g_test_add_func("/import/old-spellings", test_old_spellings);
  g_test_add_func("/import/detail", test_detail_with_every_build_option);
  g_test_add_func("/import/jruby-units", test_jruby_units);
  g_test_add_func("/import/jruby-redefined", test_a_redefined_jruby_method_has_its_own_location);
  g_test_add_func("/import/cancelling", test_cancelling);
  return g_test_run();
}
