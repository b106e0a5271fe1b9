"""A made session of a shop whose cache leaks, with every figure known."""

from pathlib import Path

from support.made_heap import CONSTANT, ELEMENT, GLOBAL, ROOT_OBJECT, MadeHeap
from support.made_session import RUNNING, MadeSession

LEAK_LINE, CHURN_LINE = 12, 20
ROW_CLASS = "<b>Row</b>"
SECONDS = 40
PAGE_BYTES = 1_000_000  # one is kept each second
SNAPSHOT_TIMES = (20, 30, 40)


def made_heap(pages: list[int]) -> MadeHeap:
    heap = MadeHeap()
    store = heap.add("Hash", 1000, heap.module("Cache"), CONSTANT, "STORE")
    for page in pages:
        heap.add("String", PAGE_BYTES, store, ELEMENT, sample=page)
    heap.add("Array", 50 * PAGE_BYTES, ROOT_OBJECT, GLOBAL, "$prices")
    return heap


def write_leaking_shop(folder: Path) -> Path:
    (folder / "shop.rb").write_text("".join(f"step_{line}\n" for line in range(1, 31)))
    made = MadeSession(heap=True, folder=str(folder))
    thread = made.thread()
    serve = ("Shop#serve", "shop.rb", 5)
    leak = made.stack(thread, serve, ("Cache.fetch", "shop.rb", LEAK_LINE, 10))
    churn = made.stack(thread, serve, ("Shop#rows", "shop.rb", CHURN_LINE, 18))
    pages = []
    for second in range(1, SECONDS + 1):
        request = made.begin(thread, "Shop#show", second - 0.9)
        pages.append(made.object(leak, "String", second - 0.8, PAGE_BYTES, request=request))
        made.object(churn, ROW_CLASS, second - 0.7, 100, weight=20_000, freed=second - 0.4,
                    request=request)
        made.end(request, {RUNNING: 0.3})
        made.gc(thread, [(second - 0.5, 0.1)], major=True)
        made.resident(second - 0.2, (80 + second) * PAGE_BYTES)
        if second in SNAPSHOT_TIMES:
            made.snapshot(second, made_heap(pages))
    return made.write(folder / "leak.tidemark")
