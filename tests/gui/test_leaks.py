"""Opening and closing sessions repeatedly gives the memory back."""

import re
from pathlib import Path

import pytest

from bench.big_session import write_collections
from support.places import EXAMPLE, FIXTURES, TESTS
from support.setup_pages import start_recording
from support.shop_requests import LOOK_UP, write_shop

COLLECTIONS = 100_000
SESSION_MIB = 15  # at the least, once loaded
RESULTS = ("collections", "requests", "methods", "memory", "findings", "compare", "timeline")
# Freed memory goes straight back to the system, so that it does not count.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_ARENA_MAX": "1"}


def anonymous_mib(window):
    status = Path(f"/proc/{window.process.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s+(\d+)", status)[1]) / 1024


def test_sessions_and_windows_are_freed(window, tidemark):
    big = tidemark.folder / "big.tidemark"
    write_collections(big, COLLECTIONS)
    window.start(env={**ALLOCATOR, "ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=0"})

    def use_a_window(number):
        window.action("app.new-window")
        for file in (big, EXAMPLE, big):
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


@pytest.mark.asan
def test_nothing_is_lost_at_exit(window, tidemark, any_ruby, monkeypatch):
    monkeypatch.setattr("support.window.TIMEOUT", 300)
    tidemark.run("collectors", "add", "Kernel#puts", "Never#matches")
    window.start(env={
        "ASAN_OPTIONS": "fast_unwind_on_malloc=0:malloc_context_size=12",
        "LSAN_OPTIONS": f"suppressions={TESTS}/support/leaks.supp",
    })
    window.open(FIXTURES / "gc/r31-report-in-log.log")
    window.find("r31-report-in-log.log", "frame")
    window.action("win.open-example")
    window.find("Example", "frame")
    for page in (*RESULTS, "filters", "collectors"):
        window.show_page(page).find("Pages", "list")
    window.open(write_shop(tidemark.folder))
    window.find("shop-3.4.1.tidemark", "frame")
    window.show_page("requests").find(re.compile("^88.0 ms, Start")).click()
    window.wait_for_text(LOOK_UP)
    window.press("Collect Only This")
    window.show_page("collectors").find("Collect Only")
    window.action("win.reset")
    window.action("win.undo")
    window.show_page("record").press("Running Program…")
    window.find("Search running programs")
    window.key("Escape")
    window.wait_until_gone("Choose a Running Program")
    start_recording(window, any_ruby, "-e", "puts 1; GC.start")
    window.find("Save…", "push button")
    window.press("Start")
    window.find("Run 2", "frame")
    window.toast("Compare with").press("Compare with Previous Run")
    window.wait_for_text("The runs have the same command")
    window.show_page("runs").find("Run 1", "list item")
    window.action("win.details")
    window.find("Session Details", "frame")
    window.quit()
