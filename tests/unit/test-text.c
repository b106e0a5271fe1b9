#include "core/text.h"

#define ASSERT_TEXT(kind, bytes, expected)                                           \
  do {                                                                               \
    g_autofree char *text = tm_text_from_bytes(bytes, sizeof bytes - 1, kind, NULL); \
    g_assert_cmpstr(text, ==, expected);                                             \
  } while (0)

static void test_utf8(void)
{
  for (TmTextKind kind = TM_TEXT_SOURCE; kind <= TM_TEXT_TITLE; kind++) {
    ASSERT_TEXT(kind, "", "");
    ASSERT_TEXT(kind, "µs", "µs");
    ASSERT_TEXT(kind, "\xef\xbb\xbfµs", "µs");
  }
}

static void test_single_bytes(void)
{
  ASSERT_TEXT(TM_TEXT_SOURCE, "\xb5s", "\ufffds");
  ASSERT_TEXT(TM_TEXT_TITLE, "\xb5s\x81", "µs\xc2\x81");
  ASSERT_TEXT(TM_TEXT_SETTINGS, "\xb5s\x80", "µs€");
  ASSERT_TEXT(TM_TEXT_SETTINGS, "\x81", NULL);
}

static void test_wide(void)
{
  ASSERT_TEXT(TM_TEXT_SETTINGS, "\xfe\xff\0\xb5\0s", "µs");
  ASSERT_TEXT(TM_TEXT_SETTINGS, "\xfe\xff\0\xb5\0", NULL);
  ASSERT_TEXT(TM_TEXT_SETTINGS, "x\0y\0z\0", NULL);
  ASSERT_TEXT(TM_TEXT_IMPORT, "x\0y\0z\0", "xyz");
  ASSERT_TEXT(TM_TEXT_IMPORT, "\xff\xfe\0\0x\0\0\0", "x");
}

static void test_appended_line(void)
{
  ASSERT_TEXT(TM_TEXT_LOG_LINE, "\xff\xfe\xb5\0s\0", "µs");
  ASSERT_TEXT(TM_TEXT_LOG_LINE, "\0]\0", "]");
  /* The second half of U+1F60A begins with a line end's byte. */
  ASSERT_TEXT(TM_TEXT_LOG_LINE, "\0o\0k\0\x3d\xd8", "ok");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/text/utf8", test_utf8);
  g_test_add_func("/text/single-bytes", test_single_bytes);
  g_test_add_func("/text/wide", test_wide);
  g_test_add_func("/text/appended-line", test_appended_line);
  return g_test_run();
}
