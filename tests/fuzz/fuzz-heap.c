/* The unpacker of heap snapshots, and the search for holders in whatever it accepts. */
#include "analysis/holders/holders.h"
#include "core/heap-unpacker.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  g_autoptr(GBytes) packed = g_bytes_new_static(data, size);
  GError *error = NULL;
  g_autoptr(TmHeapGraph) graph = tm_heap_unpack(packed, NULL, &error);
  if (!graph) {
    check_result(NULL, error);
    return 0;
  }
  check_heap_graph(graph);
  g_autoptr(TmHolders) holders = tm_holders_new(graph, NULL, 0, NULL, NULL);
  g_assert_nonnull(holders);
  return 0;
}
