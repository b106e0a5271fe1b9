#include "analysis/subject.h"
#include "profile-sample.h"
#include "timeline-sample.h"

static void test_main_subject(void)
{
  g_assert_cmpint(tm_session_main_subject(NULL), ==, TM_SUBJECT_GC);
  g_autoptr(TmSession) empty = tm_session_new();
  g_assert_cmpint(tm_session_main_subject(empty), ==, TM_SUBJECT_GC);

  g_autoptr(TmSession) both = sample_recording(10, 1);
  both->profile = TM_PROFILE_SAMPLED;
  g_assert_cmpint(tm_session_main_subject(both), ==, TM_SUBJECT_GC);
  both->recorded = FALSE;
  g_assert_cmpint(tm_session_main_subject(both), ==, TM_SUBJECT_GC);
}

static void test_profile_without_gcs(void)
{
  g_autoptr(TmSession) session = sample_profile_session(TM_PROFILE_SAMPLED, 1);
  session->has_gc_data = TRUE;
  session->recorded = FALSE;
  g_assert_cmpint(tm_session_main_subject(session), ==, TM_SUBJECT_METHODS);
  session->recorded = TRUE;
  g_assert_cmpint(tm_session_main_subject(session), ==, TM_SUBJECT_METHODS);
  session->growing = TRUE;
  g_assert_cmpint(tm_session_main_subject(session), ==, TM_SUBJECT_GC);
  session->has_gc_data = FALSE;
  g_assert_cmpint(tm_session_main_subject(session), ==, TM_SUBJECT_METHODS);
  tm_slices_add(session->slices[TM_SLICE_REQUEST], &(TmSlice){0, 1});
  g_assert_cmpint(tm_session_main_subject(session), ==, TM_SUBJECT_REQUESTS);
}

static void test_readiness(void)
{
  g_autoptr(TmSession) empty = tm_session_new();
  g_autoptr(TmSession) gcs = sample_recording(10, 1);
  for (TmSubject subject = TM_SUBJECT_ANY; subject <= TM_SUBJECT_METHODS; subject++) {
    g_assert_cmpint(tm_subject_readiness(subject, NULL, FALSE), ==, TM_LACKS_SESSION);
    g_assert_cmpint(tm_subject_readiness(subject, empty, FALSE), ==, TM_LACKS_DATA);
    g_assert_cmpint(tm_subject_readiness(subject, gcs, FALSE), ==, TM_READY);
  }
  g_assert_cmpint(tm_subject_readiness(TM_SUBJECT_NONE, NULL, FALSE), ==, TM_READY);
  g_assert_cmpint(tm_subject_readiness(TM_SUBJECT_NONE, empty, TRUE), ==, TM_READY);
}

static void test_readiness_while_recording(void)
{
  g_autoptr(TmSession) session = sample_recording(10, 1);
  g_assert_cmpint(tm_subject_readiness(TM_SUBJECT_GC, NULL, TRUE), ==, TM_AWAITING_RECORDING);
  session->growing = FALSE;
  g_assert_cmpint(tm_subject_readiness(TM_SUBJECT_GC, session, TRUE), ==, TM_AWAITING_RECORDING);
  session->growing = TRUE;
  g_assert_cmpint(tm_subject_readiness(TM_SUBJECT_GC, session, TRUE), ==, TM_READY);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/subject/main", test_main_subject);
  g_test_add_func("/subject/profile-without-gcs", test_profile_without_gcs);
  g_test_add_func("/subject/readiness", test_readiness);
  g_test_add_func("/subject/readiness-while-recording", test_readiness_while_recording);
  return g_test_run();
}
