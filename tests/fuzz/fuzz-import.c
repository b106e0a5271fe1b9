/* Everything behind tm_load_bytes(). The seeds decide which readers a run dwells on. */
#include "fuzz.h"
#include "import/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  GError *error = NULL;
  TmSession *session = tm_load_bytes(bytes, NULL, &error);
  check_result(session, error);
  return 0;
}
