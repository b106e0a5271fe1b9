#include "chart/image-format.h"

#include "core/settings.h"

#include <string.h>

const char *const TM_IMAGE_FORMAT_IDS[] = {"png", "svg", "pdf", NULL};

int tm_image_format_for_path(const char *path)
{
  const char *dot = strrchr(path, '.');
  g_autofree char *ending = g_ascii_strdown(dot ? dot + 1 : "", -1);
  return tm_find_id(TM_IMAGE_FORMAT_IDS, ending);
}
