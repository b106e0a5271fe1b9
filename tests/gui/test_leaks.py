"""Opening and closing sessions repeatedly gives the memory back."""

import re
from pathlib import Path

from bench.big_session import write_collections
from support.places import SOURCE

COLLECTIONS = 100_000
SESSION_MIB = 15  # at the least, once loaded
RESULTS = ("collections", "methods", "findings", "compare", "timeline")
# Freed memory goes straight back to the system, so that it does not count.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_ARENA_MAX": "1"}


def anonymous_mib(window):
    status = Path(f"/proc/{window.process.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s+(\d+)", status)[1]) / 1024


def test_sessions_and_windows_are_freed(window, tidemark):
    big = tidemark.folder / "big.tidemark"
    write_collections(big, COLLECTIONS)
    sanitizer = window.env.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
    window.start(env={**ALLOCATOR, "ASAN_OPTIONS": sanitizer})

    def use_a_window(number):
        window.action("app.new-window")
        for file in (big, SOURCE / "data/examples/example.tidemark", big):
            window.action("win.open-path", file, window=number)
            window.wait(lambda: window.children[-1].name == file.name, file.name)
            for page in RESULTS:
                window.action("win.page", page, window=number)
        window.key("ctrl+w")
        window.wait(lambda: len(window.children) == 1, "the window to close")

    for number in (2, 3):
        use_a_window(number)
    warm = anonymous_mib(window)
    for number in range(4, 10):
        use_a_window(number)
    half_of_a_leak = 3 * SESSION_MIB
    window.wait(lambda: anonymous_mib(window) < warm + half_of_a_leak, "the memory to come back")
