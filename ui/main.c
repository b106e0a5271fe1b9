#include "core/paths.h"
#include "ui/application.h"

int main(int argc, char **argv)
{
  tm_locale_init();
  g_autoptr(TmApplication) application = tm_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
