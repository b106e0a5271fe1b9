/* A Chrome trace's tracks of each thread's states, and of its requests with their queries. */
#pragma once

#include "export/chrome-writer.h"

gboolean tm_chrome_write_thread_events(const TmChromeWriter *writer, GError **error);
