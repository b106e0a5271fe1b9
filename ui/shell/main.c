#include "core/paths.h"
#include "core/units.h"
#include "ui/shell/application.h"

#include <malloc.h>

int main(int argc, char **argv)
{
#ifdef __GLIBC__
  /* Left to adapt, the threshold rises until each worker keeps the large arrays that it frees. */
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
  tm_locale_init();
  tm_units_always_group();
  g_autoptr(TmApplication) application = tm_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
